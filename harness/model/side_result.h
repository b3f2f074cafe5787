#pragma once

#include "model/observation.h"
#include "model/report.h"

namespace pipediff {

/// How one side failed. `details.side` is decided later, when two sides meet.
struct SideFailure {
  Status status = Status::crash;
  Failure details;
  PIPEDIFF_FIELDS(status, details)
};

/// One variant's result on one module or program.
struct SideResult {
  std::optional<SideFailure> failure;
  PassList passes;
  Observation observation;
  Artifacts artifacts;
  Costs once;                 ///< Of the passes that all variants share, which are not repeated.
  std::vector<Costs> rounds;  ///< Of the rest.
  Bisection bisection;
  PIPEDIFF_FIELDS(failure, passes, observation, artifacts, once, rounds, bisection)
};

}  // namespace pipediff
