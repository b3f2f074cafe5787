#include "compare/metrics.h"

namespace pipediff {

std::vector<std::pair<Metric, Pair<double>>> metric_values(const Counts& counts,
                                                           const std::optional<Pair<int64_t>>& peak_memory_bytes) {
  std::vector<std::pair<Metric, Pair<double>>> values;
  const auto add = [&](Metric metric, const auto& pair) {
    if (pair) values.push_back({metric, {static_cast<double>(pair->baseline), static_cast<double>(pair->candidate)}});
  };
  add(Metric::memory, peak_memory_bytes);
  add(Metric::ir, counts.ir);
  add(Metric::weighted_cost, counts.weighted_cost);
  add(Metric::machine, counts.machine);
  add(Metric::text_bytes, counts.text_bytes);
  add(Metric::stack_bytes, counts.stack_bytes);
  add(Metric::spills, counts.spills);
  return values;
}

}  // namespace pipediff
