#include "compare/budgets.h"

#include <algorithm>
#include <ranges>

#include "compare/metrics.h"
#include "model/error.h"

namespace pipediff {
namespace {

constexpr double default_time_percent = 1;

// Peak memory moves by this much between equal runs, with the pages that the kernel happens to map.
constexpr double memory_noise_bytes = 4 << 20;

// Sums of weighted costs differ in their last digits with the order of addition.
constexpr double rounding = 1e-9;

/// A figure that a budget can apply to.
struct Figure {
  Metric metric;
  Scope scope;
  std::string_view name;
  Pair<double> value;
  double least_growth;  ///< What the candidate adds beyond doubt.
};

class Figures {
 public:
  explicit Figures(const Comparison& comparison) {
    add(Scope::total, "", comparison.counts, comparison.peak_memory_bytes);
    for (const ModuleResult& module : comparison.modules)
      add(Scope::module, module.name, module.counts, module.peak_memory_bytes);
    if (!comparison.time) return;
    add(Scope::total, "", comparison.time->total);
    for (const CostRow& row : comparison.time->modules) add(Scope::module, row.name, row);
    for (const CostRow& row : comparison.time->passes) add(Scope::pass, row.name, row);
  }

  std::vector<Figure> all;

 private:
  void add(Scope scope, std::string_view name, const CostRow& row) {
    if (row.verdict == CostVerdict::slower)
      all.push_back({Metric::time, scope, name, {row.baseline, row.candidate}, row.change_low.value_or(0)});
  }

  void add(Scope scope, std::string_view name, const Counts& counts, const std::optional<Pair<int64_t>>& memory) {
    for (const auto& [metric, value] : metric_values(counts, memory)) {
      const double growth =
          value.candidate - value.baseline * (1 + rounding) - (metric == Metric::memory ? memory_noise_bytes : 0);
      if (growth > 0) all.push_back({metric, scope, name, value, growth});
    }
  }
};

void check_subject(const Budget& budget, const Comparison& comparison) {
  if (budget.scope == Scope::total || budget.name == "*" || (budget.scope == Scope::pass && !comparison.time)) return;
  std::vector<std::string> names;
  if (budget.scope == Scope::module)
    std::ranges::transform(comparison.modules, std::back_inserter(names), &ModuleResult::name);
  else if (comparison.time)
    std::ranges::transform(comparison.time->passes, std::back_inserter(names), &CostRow::name);
  check_budget_name(budget, names);
}

std::optional<double> limit_for(const Figure& figure, const std::vector<Budget>& budgets) {
  for (const std::string_view name : {figure.name, std::string_view("*")})
    for (const Budget& budget : std::views::reverse(budgets))
      if (budget.metric == figure.metric && budget.scope == figure.scope && budget.name == name) return budget.percent;
  return std::nullopt;
}

std::string describe(const Figure& figure, double limit) {
  static constexpr std::array subjects{
      "compile cost", "peak memory", "the IR instruction count", "weighted cost", "the machine instruction count",
      "code size",    "stack size",  "the spill count"};
  const auto [baseline, candidate] = figure.value;
  return fmt::format("{}{}{} {}, over its budget of {}%", subjects.at(static_cast<size_t>(figure.metric)),
                     figure.name.empty() ? "" : " of ", figure.name,
                     baseline > 0 ? fmt::format("grew by {:.2f}%", 100 * (candidate / baseline - 1)) : "is new", limit);
}

}  // namespace

void check_budget_name(const Budget& budget, const std::vector<std::string>& names) {
  if (budget.name != "*" && std::ranges::count(names, budget.name) == 0)
    throw Error("a budget is for an {}", unknown_name(name_of(budget.scope), budget.name, names));
}

std::vector<Regression> exceeded_budgets(const Comparison& comparison, std::vector<Budget> budgets) {
  budgets.insert(budgets.begin(), {.percent = default_time_percent});
  if (comparison.portion)
    std::erase_if(budgets,
                  [](const Budget& budget) { return budget.scope != Scope::module || budget.metric == Metric::time; });
  else
    for (const Budget& budget : budgets) check_subject(budget, comparison);
  std::vector<Regression> regressions;
  for (const Figure& figure : Figures(comparison).all) {
    const std::optional<double> limit = limit_for(figure, budgets);
    if (!limit || figure.least_growth <= figure.value.baseline * *limit / 100) continue;
    Regression& regression = regressions.emplace_back(RegressionKind::budget, std::nullopt, describe(figure, *limit));
    if (figure.scope == Scope::module) regression.module = figure.name;
  }
  return regressions;
}

}  // namespace pipediff
