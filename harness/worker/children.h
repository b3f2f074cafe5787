// Copies of this process, and what can be learnt about one that has died.
#pragma once

#include <array>

#include "model/descriptor.h"
#include "model/protocol.h"

namespace pipediff {

/// What a process is doing. It is in memory shared with its parent, so it outlives any kind of death.
struct Whereabouts {
  struct Pass {
    std::array<char, 64> name{};
    std::array<char, 80> position{};
  } pass;
  double seconds_before_step = 0;
  std::array<char, 3900> function{};
};

Whereabouts& whereabouts();

/// Returns the child's pid in the parent, and nothing in the child, which from then on serves `socket`.
std::optional<Forked> fork_child(const Fork& request, Descriptor socket);

Reaped reap_child(int pid);

/// Makes sure that this process does not outlive its parent, or leave a core file.
void die_with_parent();

}  // namespace pipediff
