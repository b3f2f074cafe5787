// The results of some modules of one comparison. Tallies add up in any order, so lanes, a killed run and shards all
// come together in the same way.
#pragma once

#include "compare/cost_table.h"

namespace pipediff {

struct Tally {
  std::map<int64_t, ModuleResult> modules;  ///< By their place in the corpus.
  std::map<std::string, Pair<int64_t>> opcodes;
  CostTable costs;
  /// Targets add passes of their own, so these are the pipelines of the first module that has any.
  std::optional<int64_t> pipelines_from;
  std::vector<PipelineRow> pipelines;
  PIPEDIFF_FIELDS(modules, opcodes, costs, pipelines_from, pipelines)

  void add(Tally other);

  /// Fills in what `conclude` starts from, and a shard's places.
  void move_into(Comparison& comparison, Counter counter, std::optional<double> resolve_percent) &&;
};

}  // namespace pipediff
