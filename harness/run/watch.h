// Waits for workers, within limits of time and memory, and says what became of one that does not answer.
#pragma once

#include <chrono>
#include <span>

#include "model/side_result.h"
#include "run/worker_process.h"

namespace pipediff {

inline constexpr double shortest_look_interval = 0.025;

/// A worker at its task. Only its own turns count towards the time limit.
struct Watched {
  Worker process;
  double inherited_seconds = 0;  ///< CPU time of the processes that it was forked from.
  double seconds_at_last_look = 0;
  double idle_seconds = 0;
  std::chrono::steady_clock::time_point last_look = std::chrono::steady_clock::now();
  double look_interval = shortest_look_interval;
};

struct Lost {
  SideFailure failure;
  double seconds_before_step = 0;  ///< CPU time until the module pass in which it failed.
};

struct Answer {
  Watched* from = nullptr;
  std::variant<Reply, Lost> content;
};

/// A Refusal for which the input is at fault, and a Broken, come back as Lost. Any other Refusal is thrown.
Answer await_answer(std::span<Watched* const> workers, const Limits& limits);

}  // namespace pipediff
