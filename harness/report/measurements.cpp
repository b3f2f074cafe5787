#include "report/measurements.h"

#include <algorithm>

namespace pipediff {
namespace {

template <class Number>
void add(std::vector<Measurement>& list, std::string_view metric, std::string_view unit,
         const std::optional<Pair<Number>>& pair) {
  if (pair) list.push_back({metric, unit, {static_cast<double>(pair->baseline), static_cast<double>(pair->candidate)}});
}

}  // namespace

Measurement measurement_of(const CostReport& costs, const CostRow& row) {
  return {costs.unit == "seconds" ? "compile_time" : "compile_instructions",
          costs.unit,
          {row.baseline, row.candidate},
          &row};
}

std::vector<Measurement> measurements_of(const Counts& counts) {
  std::vector<Measurement> list;
  add(list, "ir_instructions", "instructions", counts.ir);
  add(list, "weighted_cost", "cost", counts.weighted_cost);
  add(list, "vector_loops", "loops", counts.vector_loops);
  add(list, "machine_instructions", "instructions", counts.machine);
  add(list, "text_bytes", "bytes", counts.text_bytes);
  add(list, "stack_bytes", "bytes", counts.stack_bytes);
  add(list, "spills", "spills", counts.spills);
  return list;
}

std::vector<Measurement> measurements_of(const Comparison& comparison) {
  std::vector<Measurement> list = measurements_of(comparison.counts);
  add(list, "peak_memory", "bytes", comparison.peak_memory_bytes);
  if (comparison.time) list.insert(list.begin(), measurement_of(*comparison.time, comparison.time->total));
  return list;
}

const Measurement* MeasuredModule::find(std::string_view metric) const {
  const auto found = std::ranges::find(measurements, metric, &Measurement::metric);
  return found == measurements.end() ? nullptr : &*found;
}

std::vector<MeasuredModule> measured_modules(const Comparison& comparison) {
  std::map<std::string_view, const CostRow*> costs;
  if (comparison.time)
    for (const CostRow& row : comparison.time->modules) costs[row.name] = &row;
  std::vector<MeasuredModule> modules;
  for (const ModuleResult& module : comparison.modules) {
    std::vector<Measurement> list = measurements_of(module.counts);
    add(list, "peak_memory", "bytes", module.peak_memory_bytes);
    if (const auto cost = costs.find(module.name); cost != costs.end())
      list.insert(list.begin(), measurement_of(*comparison.time, *cost->second));
    modules.push_back({&module, std::move(list)});
  }
  return modules;
}

std::vector<const ModuleResult*> failed_modules(const Comparison& comparison) {
  std::vector<const ModuleResult*> failed;
  for (const ModuleResult& module : comparison.modules)
    if (module.failure) failed.push_back(&module);
  std::ranges::stable_partition(failed, [](const ModuleResult* one) { return one->failure->side == Side::candidate; });
  return failed;
}

bool fails_on(const ModuleResult& module, Side side) {
  return is_failure(module.status) &&
         (!module.failure || module.failure->side == side || module.failure->side == Side::both);
}

}  // namespace pipediff
