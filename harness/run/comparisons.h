// Runs comparisons over their corpora, on all cores, and makes the report.
#pragma once

#include <functional>

#include "model/report.h"
#include "model/settings.h"
#include "model/timeline.h"

namespace pipediff {

/// Told how far a stage has come, from 0 to 1. It is called from many threads, one at a time.
using Progress = std::function<void(std::string_view stage, double done)>;

struct RunResult {
  Report report;
  std::vector<Timeline> timelines;  ///< Where spans were asked for.
};

RunResult run_comparisons(const std::vector<ComparisonPlan>& plans, const Progress& progress);

/// The plan that gives one module's result again.
ComparisonPlan plan_to_repeat(const Comparison& comparison, const ModuleResult& module);

}  // namespace pipediff
