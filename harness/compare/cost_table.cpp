#include "compare/cost_table.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "compare/pipeline_alignment.h"

namespace pipediff {
namespace {

constexpr double total_tolerance = 0.0025;
constexpr double row_tolerance = 0.02;             // Of the row itself,
constexpr double row_tolerance_of_total = 0.0005;  // or of the total, if that is more.

// Together under 1 in 100: the total's chance, and that of each of six families, shared out among its rows.
constexpr double total_false_alarms = 0.002;
constexpr double family_false_alarms = 0.0005;

constexpr double least_share_of_module = 0.002;
constexpr size_t kept_functions = 10'000;
constexpr size_t reported_functions = 100;

using Rounds = std::vector<Pair<double>>;

double change_of(const CostRow& row) { return std::abs(row.candidate - row.baseline); }

/// Keeps the functions that changed most, and those that cost most.
void trim_functions(std::vector<CostRow>& rows) {
  if (rows.size() <= 2 * reported_functions) return;
  std::ranges::stable_sort(rows.begin() + reported_functions, rows.end(), std::greater(), &CostRow::candidate);
  rows.resize(2 * reported_functions);
}

}  // namespace

/// Sorts the amounts of one module's rounds into rows.
class CostTable::ModuleRounds {
 public:
  struct Series {
    Rounds rounds;
    double once = 0;
    Kind kind = Kind::none;
  };

  ModuleRounds(const std::string& module, const SideResult& baseline, const SideResult& candidate)
      : module_(module),
        sides_{&baseline, &candidate},
        alignment_(align_pipelines(baseline.passes, candidate.passes)),
        count_(std::min(baseline.rounds.size(), candidate.rounds.size())),
        slots_(alignment_.slots.size()) {
    total.rounds.resize(count_);
    add(baseline.once, baseline.passes, alignment_.slot_of_position.baseline,
        [](Series& series) -> double& { return series.once; });
    for (size_t i = 0; i < count_; ++i) {
      add(baseline.rounds[i], baseline.passes, alignment_.slot_of_position.baseline,
          [i](Series& series) -> double& { return series.rounds[i].baseline; });
      add(candidate.rounds[i], candidate.passes, alignment_.slot_of_position.candidate,
          [i](Series& series) -> double& { return series.rounds[i].candidate; });
    }
  }

  Series total;
  std::map<Key, Series> rows;

 private:
  template <class Cell>
  void add(const Costs& costs, const PassList& passes, const std::vector<uint32_t>& slot_of_position, Cell cell) {
    cell(total) += static_cast<double>(costs.total);
    for (const PassCost& cost : costs.passes) {
      const uint32_t slot = slot_of_position.at(cost.position);
      std::vector<Series*>& targets = slots_[slot][cost.analysis];
      if (targets.empty()) targets = rows_for(slot, cost.analysis);
      for (Series* series : targets) cell(*series) += static_cast<double>(cost.amount);
      // Passes that align may be in different phases, where only one side uses LTO.
      const Phase phase = passes[cost.position].phase;
      if (phases_[phase] == nullptr) phases_[phase] = &row({Family::phases, name_of(phase)});
      cell(*phases_[phase]) += static_cast<double>(cost.amount);
    }
    for (const auto& [name, amount] : costs.functions)
      cell(row({Family::functions, name, module_})) += static_cast<double>(amount);
  }

  std::vector<Series*> rows_for(uint32_t slot, const std::string& analysis) {
    const auto [left, right] = alignment_.slots[slot];
    const PassEntry& pass = right ? sides_.candidate->passes[*right] : sides_.baseline->passes[left.value()];
    std::string position = position_label(pass);
    if (!left || !right) position += left ? " (baseline only)" : " (candidate only)";
    std::vector<Series*> targets{&row({Family::positions, position})};
    const std::string& name = analysis.empty() ? pass.name : analysis;
    targets.push_back(&row({Family::passes, name}));
    targets.back()->kind = std::max(targets.back()->kind, !analysis.empty() ? Kind::analysis
                                                          : pass.container  ? Kind::manager
                                                                            : Kind::pass);
    if (!analysis.empty()) targets.push_back(&row({Family::analyses, analysis, position}));
    return targets;
  }

  Series& row(Key key) {
    Series& series = rows[std::move(key)];
    series.rounds.resize(count_);
    return series;
  }

  const std::string& module_;
  Pair<const SideResult*> sides_;
  Alignment alignment_;
  size_t count_;
  std::vector<std::map<std::string, std::vector<Series*>>> slots_;
  std::map<Phase, Series*> phases_;
};

CostTable CostTable::of_module(const std::string& module, const SideResult& baseline, const SideResult& candidate,
                               Counter counter) {
  ModuleRounds measured(module, baseline, candidate);
  const Estimate repeated = estimate_rounds(measured.total.rounds);
  CostTable table;
  table.rounds_ = static_cast<int>(measured.total.rounds.size());
  std::optional<double> drift;
  if (repeated.spread && repeated.mean.baseline > 0)
    drift = table.rounds_ * repeated.spread->baseline_variance / std::pow(repeated.mean.baseline, 2);

  const auto estimate = [&](const ModuleRounds::Series& series) {
    Estimate sum = estimate_rounds(series.rounds);
    sum += estimate_shared(series.once, drift);
    return counter == Counter::cpu_time ? sum.scaled(1e-9) : estimate_counted(sum.mean);
  };
  table.total_ = estimate(measured.total);
  measured.rows[{Family::modules, module}] = measured.total;
  while (!measured.rows.empty()) {
    auto entry = measured.rows.extract(measured.rows.begin());
    const Row row{estimate(entry.mapped()), table.rounds_, entry.mapped().kind};
    if (entry.key().family == Family::functions) {
      ++table.functions_measured_;
      if (std::max(row.estimate.mean.baseline, row.estimate.mean.candidate) <
          least_share_of_module * table.total_.mean.baseline)
        continue;
      ++table.function_rows_;
    }
    table.rows_.emplace_hint(table.rows_.end(), std::move(entry.key()), row);
  }
  return table;
}

void CostTable::add_modules(const CostTable& other) {
  total_ += other.total_;
  rounds_ = other.rounds_;
  for (const auto& [key, row] : other.rows_) {
    Row& sum = rows_[key];
    sum.estimate += row.estimate;
    sum.rounds = row.rounds;
    sum.kind = std::max(sum.kind, row.kind);
  }
  function_rows_ += other.function_rows_;
  functions_measured_ += other.functions_measured_;
  if (function_rows_ > 2 * kept_functions) forget_cheap_functions();
}

void CostTable::forget_cheap_functions() {
  std::vector<std::pair<double, decltype(rows_)::iterator>> functions;
  for (auto row = rows_.lower_bound({Family::functions}); row != rows_.end(); ++row)
    functions.emplace_back(std::max(row->second.estimate.mean.baseline, row->second.estimate.mean.candidate), row);
  std::ranges::sort(functions, std::greater(), [](const auto& function) { return function.first; });
  for (const auto& [cost, row] : functions | std::views::drop(kept_functions)) rows_.erase(row);
  function_rows_ = kept_functions;
}

void CostTable::add_rounds(const CostTable& later) {
  const auto average = [](Estimate& estimate, int rounds, const Estimate& more, int more_rounds) {
    const double weight = static_cast<double>(more_rounds) / (rounds + more_rounds);
    estimate = estimate.scaled(1 - weight);
    estimate += more.scaled(weight);
  };
  foreseen_spread_ = total_.scaled(std::sqrt(static_cast<double>(rounds_) / (rounds_ + later.rounds_))).spread;
  average(total_, rounds_, later.total_, later.rounds_);
  rounds_ += later.rounds_;
  for (const auto& [key, more] : later.rows_) {
    Row& row = rows_[key];
    average(row.estimate, row.rounds, more.estimate, more.rounds);
    row.rounds += more.rounds;
  }
}

// Stopping as soon as the interval is narrow would favour rounds that happened to agree. So the last batch may not
// show less noise than the earlier ones foretold for it.
Estimate CostTable::cautious_total() const {
  if (!foreseen_spread_ || !total_.spread || foreseen_spread_->residual_variance <= total_.spread->residual_variance)
    return total_;
  return {total_.mean, foreseen_spread_};
}

double CostTable::resolution() const { return half_width(cautious_total()); }

CostReport CostTable::report(Counter counter) const {
  CostReport report{.unit = counter == Counter::cpu_time ? "seconds" : "instructions",
                    .counter = name_of(counter),
                    .rounds = rounds_};
  report.total.name = "total";
  judge(report.total, cautious_total(), {total_tolerance * total_.mean.baseline, total_false_alarms});

  const std::array lists{&report.phases,   &report.passes,  &report.positions,
                         &report.analyses, &report.modules, &report.functions};
  std::array<size_t, lists.size()> tests{};
  for (const auto& [key, row] : rows_) ++tests[static_cast<size_t>(key.family)];
  tests.back() = functions_measured_;
  for (const auto& [key, row] : rows_) {
    const auto family = static_cast<size_t>(key.family);
    CostRow& judged = lists[family]->emplace_back(key.name);
    if (!key.within.empty()) judged.within = key.within;
    if (row.kind != Kind::none)
      judged.kind = std::array{"", "analysis", "manager", "pass"}[static_cast<size_t>(row.kind)];
    const double baseline = row.estimate.mean.baseline;
    const bool is_a_total = key.family == Family::modules || key.family == Family::phases;
    const double tolerance = is_a_total
                                 ? total_tolerance * baseline
                                 : std::max(row_tolerance * baseline, row_tolerance_of_total * total_.mean.baseline);
    judge(judged, row.estimate, {tolerance, family_false_alarms / static_cast<double>(tests[family])});
  }
  for (std::vector<CostRow>* list : lists) std::ranges::stable_sort(*list, std::greater(), change_of);
  trim_functions(report.functions);
  return report;
}

}  // namespace pipediff
