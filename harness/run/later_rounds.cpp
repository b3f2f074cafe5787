#include "run/later_rounds.h"

#include <algorithm>

#include "run/capacity.h"

namespace pipediff {
namespace {

using namespace std::chrono_literals;

constexpr auto loading_llvm = 30ms;

/// With room to spare, since no gate has admitted the copies.
bool fits_on_every_lane(const std::vector<Finisher>& finishers) {
  int64_t bytes = 0;
  for (const Finisher& finisher : finishers)
    if (!finisher.result.rounds.empty()) bytes += finisher.result.rounds[0].peak_bytes;
  return 2 * bytes * own_capacity().cores < own_capacity().memory_bytes;
}

}  // namespace

void run_later_rounds(Lane& lane, const LaterRounds& rounds, std::vector<Finisher>& finishers) {
  std::atomic<int> left = rounds.count;
  const auto repays_lining_up = [&](const Lane& helper) {
    return (left - 1) * rounds.one_round > 2 * (rounds.lining_up + (helper.has_loaded_llvm() ? 0ms : loading_llvm));
  };
  std::vector<std::vector<Finisher>> helpers(fits_on_every_lane(finishers) ? own_capacity().cores : 0);
  lane.share(helpers.size(), [&](Lane& taker, size_t i) {
    if (&taker == &lane)
      rounds.run_here(left);
    else if (repays_lining_up(taker))
      helpers[i] = rounds.run_elsewhere(taker, left);
  });
  rounds.run_here(left);
  for (std::vector<Finisher>& helper : helpers) {
    for (size_t i = 0; i < helper.size(); ++i) {
      SideResult& result = finishers[i].result;
      std::ranges::move(helper[i].result.rounds, std::back_inserter(result.rounds));
      if (!result.failure) result.failure = std::move(helper[i].result.failure);
    }
  }
}

}  // namespace pipediff
