#include "compare/spot_checks.h"

#include <algorithm>

namespace pipediff {

std::optional<Replay> plan_spot_checks(const TracedSide& side, const OriginClocks& clocks) {
  std::vector<uint32_t> step_of_position;
  uint32_t steps = 0;
  for (const PassEntry& pass : side.passes)
    step_of_position.push_back(pass.depth == 0 && !pass.implicit ? steps++ : std::max(steps, 1U) - 1);

  std::vector<SpotCheck> checks;
  for (const auto& [function, clock] : clocks) {
    const auto history = side.histories.find(function);
    if (history == side.histories.end()) continue;
    const std::vector<PassEvent>& events = history->second.events;
    auto event = std::ranges::lower_bound(events, clock, {}, &PassEvent::clock);
    if (event == events.end()) continue;
    if (side.passes[event->position].phase == Phase::codegen) return std::nullopt;
    const uint32_t step = step_of_position[event->position];
    event = std::find_if(event, events.end(),
                         [&](const PassEvent& later) { return step_of_position[later.position] != step; });
    checks.push_back({step, function, history->second.states[std::prev(event)->state].digest});
  }
  if (checks.empty()) return std::nullopt;
  std::ranges::stable_sort(checks, {}, &SpotCheck::step);

  Replay replay{std::move(checks)};
  for (const auto& [function, history] : side.histories) replay.calls.emplace(function, history.events);
  for (const SpotCheck& check : replay.checks)
    for (PassEvent& call : replay.calls[check.function])
      call.idle = call.idle && step_of_position[call.position] > check.step;
  return replay;
}

}  // namespace pipediff
