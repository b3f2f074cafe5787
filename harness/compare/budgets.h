#pragma once

#include "model/report.h"
#include "model/settings.h"

namespace pipediff {

/// The budgets that are exceeded beyond doubt. Unless `budgets` says otherwise, total compile cost may grow by 1%.
/// A budget for a module or pass that the comparison does not have is an error, since it could never fail.
/// A shard is held only to those that the other shards have no bearing on: a module's counts and memory.
std::vector<Regression> exceeded_budgets(const Comparison& comparison, std::vector<Budget> budgets);

/// An Error unless the budget is for one of these, or for each.
void check_budget_name(const Budget& budget, const std::vector<std::string>& names);

}  // namespace pipediff
