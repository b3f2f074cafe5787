// Runs several variants of one module: shared steps once, the rest in turns on one core, or all at once if untimed.
#pragma once

#include "compare/blame.h"
#include "model/side_result.h"
#include "run/lane.h"

namespace pipediff {

struct Entrant {
  const Variant* variant = nullptr;
  std::shared_ptr<const ModuleInput> input;  ///< Entrants share a parse only if they share this.
  Phase phase = Phase::optimise;
  std::vector<SpotCheck> spot_checks;
};

struct RaceSettings {
  Outputs outputs;
  Ignored ignored;
  Limits limits;
  Counter counter = Counter::none;
  int rounds = 1;
  bool spans = false;
  bool trace = false;
  bool verify_each = false;
  bool fresh = false;
  bool keep_stderr = false;
  std::optional<std::pair<uint32_t, uint32_t>> kept_bodies;
};

struct Finisher {
  SideResult result;
  std::vector<std::string> definitions;  ///< Of the input.
  double seconds_before_failure = 0;
  bool spot_checks_hold = false;
  Worker process;  ///< Still alive if it was traced.
};

std::vector<Finisher> race(Lane& lane, const std::vector<Entrant>& entrants, const RaceSettings& settings);

/// For an entrant that finished a traced race.
TracedSide trace_of(const Finisher& finisher);

}  // namespace pipediff
