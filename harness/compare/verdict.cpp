#include "compare/verdict.h"

#include <fmt/core.h>

#include <algorithm>

#include "compare/budgets.h"
#include "compare/findings.h"
#include "compare/outputs.h"
#include "compare/profiles.h"

namespace pipediff {
namespace {

void add_totals(Comparison& comparison) {
  comparison.counts = {};
  for (const ModuleResult& module : comparison.modules) {
    add_counts(comparison.counts, module.counts);
    if (!module.peak_memory_bytes) continue;
    const Pair<int64_t> most = comparison.peak_memory_bytes.value_or(Pair<int64_t>());
    comparison.peak_memory_bytes = {std::max(most.baseline, module.peak_memory_bytes->baseline),
                                    std::max(most.candidate, module.peak_memory_bytes->candidate)};
  }
}

std::optional<Regression> module_regression(const ModuleResult& module, bool expect_same) {
  if (module.failure && module.failure->side == Side::candidate && module.status != Status::unreadable)
    return Regression{RegressionKind::failure, module.name,
                      fmt::format("{}: {} in the candidate alone", module.name, name_of(module.status))};
  if (expect_same && module.status == Status::differs)
    return Regression{RegressionKind::expectation, module.name,
                      fmt::format("{} differs, and was expected to be the same", module.name)};
  return std::nullopt;
}

bool is_a_change(CostVerdict verdict) {
  switch (verdict) {
    case CostVerdict::slower:
    case CostVerdict::faster: return true;
    case CostVerdict::same:
    case CostVerdict::inconclusive: return false;
  }
  return false;
}

}  // namespace

void conclude(Comparison& comparison, const Settings& settings) {
  // A profile need not match any module of one shard.
  if (!comparison.portion) check_profiles_match(comparison);
  add_totals(comparison);
  comparison.findings = group_findings(comparison.modules);
  comparison.regressions.clear();
  for (const ModuleResult& module : comparison.modules)
    if (auto regression = module_regression(module, settings.expect_same))
      comparison.regressions.push_back(std::move(*regression));
  std::ranges::move(exceeded_budgets(comparison, settings.budgets), std::back_inserter(comparison.regressions));
  comparison.verdict = verdict_of(comparison);
}

Verdict verdict_of(const Comparison& comparison) {
  if (!comparison.regressions.empty()) return Verdict::regressed;
  const bool same_code =
      std::ranges::all_of(comparison.modules, [](const ModuleResult& module) { return module.status == Status::same; });
  const bool other_cost = comparison.time && is_a_change(comparison.time->total.verdict);
  return same_code && !other_cost ? Verdict::same : Verdict::changed;
}

int exit_status(const Report& report) {
  int status = 0;
  for (const Comparison& comparison : report.comparisons) {
    if (std::ranges::count(comparison.modules, Status::unreadable, &ModuleResult::status) != 0) return 2;
    if (comparison.verdict == Verdict::regressed) status = 1;
  }
  return status;
}

}  // namespace pipediff
