// Decides whether a comparison is a regression.
#pragma once

#include "model/report.h"
#include "model/settings.h"

namespace pipediff {

/// From the modules and the costs, fills in the totals, the findings, the regressions and the verdict.
void conclude(Comparison& comparison, const Settings& settings);

/// From the regressions, the modules and the total cost.
Verdict verdict_of(const Comparison& comparison);

/// 0, 1 for a regression, or 2 if an input could not be read.
int exit_status(const Report& report);

}  // namespace pipediff
