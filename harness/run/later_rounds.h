// Deals the rounds after the first to the race's own lane, and to lanes that have nothing else to do.
#pragma once

#include <atomic>
#include <chrono>

#include "run/race.h"

namespace pipediff {

struct LaterRounds {
  int count = 0;
  std::chrono::nanoseconds lining_up{}, one_round{};  ///< As the first round took them.

  /// Each takes rounds for as long as any are left.
  std::function<void(std::atomic<int>& left)> run_here;
  std::function<std::vector<Finisher>(Lane&, std::atomic<int>& left)> run_elsewhere;
};

/// `finishers` are those that `run_here` adds to. They get the other lanes' rounds and failures too.
void run_later_rounds(Lane& lane, const LaterRounds& rounds, std::vector<Finisher>& finishers);

}  // namespace pipediff
