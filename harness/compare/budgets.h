#pragma once

#include "model/report.h"
#include "model/settings.h"

namespace pipediff {

/// The budgets that are exceeded beyond doubt. Unless `budgets` says otherwise, total compile cost may grow by 1%.
/// A budget for a module or pass that the comparison does not have is an error, since it could never fail.
std::vector<Regression> exceeded_budgets(const Comparison& comparison, std::vector<Budget> budgets);

}  // namespace pipediff
