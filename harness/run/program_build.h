// Builds a program under several variants: each module, then for LTO the link and each of its units, then lld.
#pragma once

#include "run/corpus.h"
#include "run/race.h"

namespace pipediff {

struct ProgramEntrant {
  const Variant* variant = nullptr;
  std::vector<std::shared_ptr<const ModuleInput>> modules;
  /// Supplies each module that is null, on any lane, when its turn comes. An Error says why it cannot.
  std::function<std::shared_ptr<const ModuleInput>(size_t)> read;
};

/// A program that does not link is `unreadable`. The executable is in the result's artifacts. With a `pass_limit`,
/// which counts through all modules and phases, there must be one entrant.
std::vector<Outcome> build_programs(Lane& lane, const Program& program, const std::vector<ProgramEntrant>& entrants,
                                    const RaceSettings& settings);

}  // namespace pipediff
