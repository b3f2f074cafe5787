#include "run/diagnosis.h"

#include <algorithm>

namespace pipediff {
namespace {

constexpr double verify_each_slowdown = 30;

RaceSettings untimed(const RaceSettings& settings) {
  return {.outputs = {.observation = true, .code = settings.outputs.code, .object = settings.outputs.object},
          .limits = settings.limits,
          .in_program = settings.in_program};
}

// A crash, too, may only be the victim of invalid IR from an earlier pass.
void find_breaking_pass(Lane& lane, const Entrant& entrant, RaceSettings settings, SideFailure& failure) {
  settings.verify_each = true;
  settings.limits.seconds *= verify_each_slowdown;
  const std::optional<SideFailure> again = race(lane, {entrant}, settings)[0].result.failure;
  if (again && again->status == Status::broken) failure = *again;
}

// Halves the functions that have a body for as long as the same pass fails in the same way.
void find_function(Lane& lane, const Entrant& entrant, RaceSettings settings, const Finisher& failed,
                   SideFailure& failure) {
  if (failure.status == Status::hang)
    settings.limits.seconds = std::min(settings.limits.seconds,
                                       2 * failed.seconds_before_failure + std::max(0.2, settings.limits.seconds / 50));
  const auto fails_with = [&](uint32_t first, uint32_t end) {
    settings.kept_bodies = {first, end};
    const std::optional<SideFailure> again = race(lane, {entrant}, settings)[0].result.failure;
    return again && again->status == failure.status && again->details.position == failure.details.position;
  };
  uint32_t first = 0;
  auto end = static_cast<uint32_t>(failed.loaded.definitions.size());
  if (end == 0 || (end > 1 && fails_with(0, 0))) return;
  while (end - first > 1) {
    const uint32_t middle = first + (end - first) / 2;
    if (fails_with(first, middle))
      end = middle;
    else if (fails_with(middle, end))
      first = middle;
    else
      return;
  }
  failure.details.function = failed.loaded.definitions[first];
}

}  // namespace

std::vector<Finisher> race_and_diagnose(Lane& lane, const std::vector<Entrant>& entrants,
                                        const RaceSettings& settings) {
  std::vector<Finisher> finishers = race(lane, entrants, settings);
  for (size_t i = 0; i < finishers.size(); ++i) {
    std::optional<SideFailure>& failure = finishers[i].result.failure;
    if (!failure) continue;
    if (failure->status == Status::crash || (failure->status == Status::broken && !failure->details.pass))
      find_breaking_pass(lane, entrants[i], untimed(settings), *failure);
    if (settings.finds_function && failure->details.pass && !failure->details.function &&
        failure->status != Status::broken)
      find_function(lane, entrants[i], untimed(settings), finishers[i], *failure);
  }
  return finishers;
}

}  // namespace pipediff
