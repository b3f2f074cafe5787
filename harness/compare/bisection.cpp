#include "compare/bisection.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "compare/budgets.h"

namespace pipediff {
namespace {

/// Every cost at the top of its interval.
Comparison at_its_worst(Comparison comparison) {
  if (!comparison.time) return comparison;
  const auto raise = [](CostRow& row) {
    row.verdict = CostVerdict::slower;
    row.change_low = row.change_high.value_or(INFINITY);
  };
  raise(comparison.time->total);
  std::ranges::for_each(comparison.time->passes, raise);
  std::ranges::for_each(comparison.time->modules, raise);
  return comparison;
}

}  // namespace

std::optional<std::string> reason_to_skip(const Comparison& comparison, std::vector<Budget> budgets) {
  const auto unreadable = std::ranges::find(comparison.modules, Status::unreadable, &ModuleResult::status);
  if (unreadable != comparison.modules.end()) return fmt::format("'{}' cannot be read", unreadable->name);
  if (std::ranges::all_of(comparison.modules, [](const ModuleResult& module) {
        return module.failure && module.failure->side != Side::candidate;
      }))
    return "the baseline's side fails on every module";
  if (const auto& check = comparison.stored_baseline;
      check && std::ranges::any_of(check->news, [](const News& news) { return news.kind <= NewsKind::grew; }))
    return "there is news that the stored baseline cannot judge; --strict judges it anyway";
  // Only budgets that were asked for: the default one would have a hunt for a crash skip every noisy commit.
  budgets.insert(budgets.begin(), Budget{.metric = Metric::time});
  if (!exceeded_budgets(at_its_worst(comparison), std::move(budgets)).empty())
    return "the compile cost may be on either side of its budget; narrow it with --resolve";
  return std::nullopt;
}

}  // namespace pipediff
