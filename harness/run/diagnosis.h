#pragma once

#include "run/race.h"

namespace pipediff {

/// Races the entrants, then looks into each failure: invalid IR is traced to the pass that made it, and the failure
/// of a module pass to a function that brings it about.
std::vector<Finisher> race_and_diagnose(Lane& lane, const std::vector<Entrant>& entrants, const RaceSettings& settings);

}  // namespace pipediff
