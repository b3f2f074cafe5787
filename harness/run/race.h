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
  const Replay* replay = nullptr;
  Worker* reused = nullptr;  ///< To work in, and to keep for the next race. Nothing can be measured there.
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
  bool repeat_prefix = false;
  bool in_program = false;
  bool finds_function = true;  ///< When diagnosing the failure of a module pass.
  std::optional<std::pair<uint32_t, uint32_t>> kept_bodies;
  std::optional<uint32_t> pass_limit;
};

struct Finisher {
  SideResult result;
  Loaded loaded;  ///< Without its pipelines.
  double seconds_before_failure = 0;
  bool spot_checks_hold = false;
  Worker process;  ///< Still alive if it was traced.
};

/// One variant's result, and if it was traced, the means to look back on it.
struct Outcome {
  SideResult result;
  std::optional<TracedSide> trace;
};

std::vector<Finisher> race(Lane& lane, const std::vector<Entrant>& entrants, const RaceSettings& settings);

/// For an entrant that finished a traced race.
TracedSide trace_of(const Finisher& finisher);

}  // namespace pipediff
