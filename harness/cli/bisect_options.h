// --build and --bisect, which let `git bisect run` call `ab` or `run`.
#pragma once

#include "cli/command.h"
#include "run/comparisons.h"

namespace pipediff {

struct BisectOptions {
  std::string build;
  bool bisecting = false;

  void declare(std::vector<Argument>& arguments);

  /// Builds, then runs the plans. In a bisection, nothing if a side cannot be built.
  std::optional<RunResult> build_and_run(const std::vector<ComparisonPlan>& plans) const;

  int status_of(const Report& report, const std::vector<ComparisonPlan>& plans) const;
};

}  // namespace pipediff
