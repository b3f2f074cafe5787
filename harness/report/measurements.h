// The numbers of a report under the names that tables and feeds give them.
#pragma once

#include "model/report.h"

namespace pipediff {

struct Measurement {
  std::string_view metric, unit;
  Pair<double> value;
  const CostRow* cost = nullptr;  ///< Where the figure has an interval and a verdict.
};

/// "compile_time" in seconds, or "compile_instructions".
Measurement measurement_of(const CostReport& costs, const CostRow& row);

/// These hold only what was measured.
std::vector<Measurement> measurements_of(const Counts& counts);
std::vector<Measurement> measurements_of(const Comparison& comparison);

struct MeasuredModule {
  const ModuleResult* module = nullptr;
  std::vector<Measurement> measurements;

  const Measurement* find(std::string_view metric) const;
};
std::vector<MeasuredModule> measured_modules(const Comparison& comparison);

template <class T>
const T& on_side(const Pair<T>& pair, Side side) {
  return side == Side::baseline ? pair.baseline : pair.candidate;
}

bool fails_on(const ModuleResult& module, Side side);

/// Failures of the candidate alone come first.
std::vector<const ModuleResult*> failed_modules(const Comparison& comparison);

}  // namespace pipediff
