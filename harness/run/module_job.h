// All that is done for one corpus entry: from the cache or the workers to a result for each comparison.
#pragma once

#include "compare/cost_table.h"
#include "run/result_cache.h"
#include "run/subject.h"

namespace pipediff {

/// Comparisons that share their inputs, their settings and some of their variants.
struct Experiment {
  RunSettings settings;
  Counter counter = Counter::none;
  std::vector<Variant> variants;
  struct Match {
    Pair<size_t> variants;
    bool expect_same = false;
  };
  std::vector<Match> matches;
};

struct MatchResult {
  ModuleResult module;
  std::optional<CostTable> costs;
  Pair<PassList> passes;
  Pair<std::vector<Span>> spans;
};

Limits limits_of(const RunSettings& settings);

/// One result for each of the experiment's matches.
std::vector<MatchResult> compare_entry(Lane& lane, Subject& subject, const std::string& name,
                                       const Experiment& experiment, ResultCache& cache, int rounds);

/// Only times the entry again. Nothing for a match in which a side fails.
std::vector<std::optional<CostTable>> time_entry(Subject& subject, const std::string& name,
                                                 const Experiment& experiment, int rounds);

}  // namespace pipediff
