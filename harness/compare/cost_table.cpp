#include "compare/cost_table.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <list>
#include <mutex>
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

/// In the order of `Family`, and of `Kind`.
constexpr std::array families{&CostReport::phases,   &CostReport::passes,  &CostReport::positions,
                              &CostReport::analyses, &CostReport::modules, &CostReport::functions};
constexpr auto kind_names = std::to_array<std::string_view>({"", "analysis", "manager", "pass"});

Estimate estimate_of(const CostRow& row) { return {{row.baseline, row.candidate}, row.spread}; }

double change_of(const CostRow& row) { return std::abs(row.candidate - row.baseline); }

/// Keeps the functions that changed most, and those that cost most.
void trim_functions(std::vector<CostRow>& rows) {
  if (rows.size() <= 2 * reported_functions) return;
  std::ranges::stable_sort(rows.begin() + reported_functions, rows.end(), std::greater(), &CostRow::candidate);
  rows.resize(2 * reported_functions);
}

}  // namespace

/// Numbers the rows that modules have in common, so that adding a module compares no names.
class CostTable::Numbering {
 public:
  static size_t number_of(Key key) {
    const std::scoped_lock lock(mutex);
    return numbers.try_emplace(std::move(key), numbers.size()).first->second;
  }

  /// In the order of their keys.
  template <class Visit>
  static void for_each(Visit visit) {
    const std::scoped_lock lock(mutex);
    for (const auto& [key, number] : numbers) visit(key, number);
  }

 private:
  static inline std::mutex mutex;
  static inline std::map<Key, size_t> numbers;
};

/// Which rows each pass of two pipelines counts towards.
class CostTable::Layout {
 public:
  struct Targets {
    std::string analysis;
    std::vector<std::pair<size_t, Kind>> rows;
  };

  /// Nearly all modules of a comparison have the same pipelines, so each thread keeps the latest few.
  static Layout& of(const PassList& baseline, const PassList& candidate) {
    constexpr size_t most_kept = 32;
    thread_local std::list<Layout> kept;
    const auto same = [](const PassList& one, const PassList& other) {
      return std::ranges::equal(one, other, [](const auto& a, const auto& b) { return a.fields() == b.fields(); });
    };
    for (Layout& layout : kept)
      if (same(layout.passes_.baseline, baseline) && same(layout.passes_.candidate, candidate)) return layout;
    if (kept.size() == most_kept) kept.pop_back();
    return kept.emplace_front(baseline, candidate);
  }

  Layout(const PassList& baseline, const PassList& candidate)
      : passes_{baseline, candidate},
        alignment_(align_pipelines(baseline, candidate)),
        targets_{Positions(baseline.size()), Positions(candidate.size())} {}

  const Targets& targets_of(Side side, const PassCost& cost) {
    std::vector<Targets>& known = (side == Side::baseline ? targets_.baseline : targets_.candidate).at(cost.position);
    const auto found = std::ranges::find(known, cost.analysis, &Targets::analysis);
    return found != known.end() ? *found : known.emplace_back(find_targets(side, cost));
  }

 private:
  using Positions = std::vector<std::vector<Targets>>;

  Targets find_targets(Side side, const PassCost& cost) const {
    const auto on_side = [&](const auto& pair) {
      return (side == Side::baseline ? pair.baseline : pair.candidate)[cost.position];
    };
    const auto [left, right] = alignment_.slots[on_side(alignment_.slot_of_position)];
    const PassEntry& pass = right ? passes_.candidate[*right] : passes_.baseline[left.value()];
    std::string position = position_label(pass);
    if (!left || !right) position += left ? " (baseline only)" : " (candidate only)";
    Targets targets{cost.analysis};
    const auto add = [&](Key key, Kind kind = Kind::none) {
      targets.rows.emplace_back(Numbering::number_of(std::move(key)), kind);
    };
    // Passes that align may be in different phases, where only one side uses LTO.
    add({Family::phases, name_of(on_side(passes_).phase)});
    add({Family::positions, position});
    if (cost.analysis.empty()) {
      add({Family::passes, pass.name}, pass.container ? Kind::manager : Kind::pass);
    } else {
      add({Family::passes, cost.analysis}, Kind::analysis);
      add({Family::analyses, cost.analysis, position});
    }
    return targets;
  }

  Pair<PassList> passes_;
  Alignment alignment_;
  Pair<Positions> targets_;
};

/// Sorts the amounts of one module's rounds into rows.
class CostTable::ModuleRounds {
 public:
  struct Series {
    std::optional<size_t> first_cell;  ///< Nothing until it has an amount.
    double once = 0;
    Kind kind = Kind::none;
  };

  ModuleRounds(const SideResult& baseline, const SideResult& candidate)
      : layout_(Layout::of(baseline.passes, candidate.passes)),
        count_(std::min(baseline.rounds.size(), candidate.rounds.size())) {
    add(baseline.once, Side::baseline, [](Series& series) -> double& { return series.once; });
    for (size_t i = 0; i < count_; ++i) {
      add(baseline.rounds[i], Side::baseline,
          [&](Series& series) -> double& { return cells_[*series.first_cell + i].baseline; });
      add(candidate.rounds[i], Side::candidate,
          [&](Series& series) -> double& { return cells_[*series.first_cell + i].candidate; });
    }
  }

  std::span<const Pair<double>> rounds_of(const Series& series) const {
    return std::span(cells_).subspan(*series.first_cell, count_);
  }

  Series total;
  std::vector<Series> pipeline_rows;
  std::map<std::string_view, Series> functions;

 private:
  template <class Cell>
  void add(const Costs& costs, Side side, Cell cell) {
    const auto add_to = [&](Series& series, int64_t amount) {
      if (!series.first_cell) {
        series.first_cell = cells_.size();
        cells_.resize(cells_.size() + count_);
      }
      cell(series) += static_cast<double>(amount);
    };
    add_to(total, costs.total);
    for (const PassCost& cost : costs.passes) {
      for (const auto& [number, kind] : layout_.targets_of(side, cost).rows) {
        if (number >= pipeline_rows.size()) pipeline_rows.resize(number + 1);
        add_to(pipeline_rows[number], cost.amount);
        pipeline_rows[number].kind = std::max(pipeline_rows[number].kind, kind);
      }
    }
    for (const auto& [name, amount] : costs.functions) add_to(functions[name], amount);
  }

  Layout& layout_;
  size_t count_;
  std::vector<Pair<double>> cells_;
};

CostTable CostTable::of_module(const std::string& module, const SideResult& baseline, const SideResult& candidate,
                               Counter counter) {
  const ModuleRounds measured(baseline, candidate);
  const auto rounds = static_cast<int>(measured.rounds_of(measured.total).size());
  const Estimate repeated = estimate_rounds(measured.rounds_of(measured.total));
  std::optional<double> drift;
  if (repeated.spread && repeated.mean.baseline > 0)
    drift = rounds * repeated.spread->baseline_variance / std::pow(repeated.mean.baseline, 2);

  const auto row_of = [&](const ModuleRounds::Series& series) {
    if (!series.first_cell) return Row();
    Estimate sum = estimate_rounds(measured.rounds_of(series));
    sum += estimate_shared(series.once, drift);
    return Row{counter == Counter::cpu_time ? sum.scaled(1e-9) : estimate_counted(sum.mean), rounds, series.kind};
  };
  CostTable table;
  table.modules_[{Family::modules, module}] = table.total_ = row_of(measured.total);
  table.pipeline_rows_.reserve(measured.pipeline_rows.size());
  std::ranges::transform(measured.pipeline_rows, std::back_inserter(table.pipeline_rows_), row_of);
  table.functions_measured_ = std::ssize(measured.functions);
  for (const auto& [name, series] : measured.functions) {
    const Row row = row_of(series);
    if (std::max(row.estimate.mean.baseline, row.estimate.mean.candidate) >=
        least_share_of_module * table.total_.estimate.mean.baseline)
      table.functions_[{Family::functions, std::string(name), module}] = row;
  }
  return table;
}

CostTable CostTable::of_report(const CostReport& report) {
  CostTable table;
  table.total_ = {estimate_of(report.total), report.rounds};
  table.functions_measured_ = report.functions_measured;
  for (size_t family = 0; family < families.size(); ++family) {
    for (const CostRow& row : report.*families[family]) {
      const Key key{static_cast<Family>(family), row.name, row.within.value_or("")};
      const size_t kind = std::ranges::find(kind_names, row.kind.value_or("")) - kind_names.begin();
      Row& sum = key.family == Family::modules     ? table.modules_[key]
                 : key.family == Family::functions ? table.functions_[key]
                                                   : table.numbered_row(Numbering::number_of(key));
      sum = {estimate_of(row), report.rounds, kind < kind_names.size() ? static_cast<Kind>(kind) : Kind::none};
    }
  }
  return table;
}

CostTable::Row& CostTable::numbered_row(size_t number) {
  if (number >= pipeline_rows_.size()) pipeline_rows_.resize(number + 1);
  return pipeline_rows_[number];
}

void CostTable::combine(const CostTable& other, void (*add)(Row&, const Row&)) {
  const auto add_if_measured = [&](Row& row, const Row& more) {
    if (more.rounds == 0) return;
    add(row, more);
    row.kind = std::max(row.kind, more.kind);
  };
  add_if_measured(total_, other.total_);
  for (size_t number = other.pipeline_rows_.size(); number-- > 0;)
    add_if_measured(numbered_row(number), other.pipeline_rows_[number]);
  for (const auto& [key, row] : other.modules_) add_if_measured(modules_[key], row);
  for (const auto& [key, row] : other.functions_) add_if_measured(functions_[key], row);
}

void CostTable::add_modules(const CostTable& other) {
  combine(other, [](Row& sum, const Row& more) {
    sum.estimate += more.estimate;
    sum.rounds = sum.rounds == 0 ? more.rounds : std::min(sum.rounds, more.rounds);
  });
  functions_measured_ += other.functions_measured_;
  if (functions_.size() > 2 * kept_functions) forget_cheap_functions();
}

void CostTable::forget_cheap_functions() {
  std::vector<std::pair<double, decltype(functions_)::iterator>> costs;
  for (auto row = functions_.begin(); row != functions_.end(); ++row)
    costs.emplace_back(std::max(row->second.estimate.mean.baseline, row->second.estimate.mean.candidate), row);
  std::ranges::sort(costs, std::greater(), [](const auto& function) { return function.first; });
  for (const auto& [cost, row] : costs | std::views::drop(kept_functions)) functions_.erase(row);
}

void CostTable::add_rounds(const CostTable& later) {
  foreseen_spread_ =
      total_.estimate.scaled(std::sqrt(static_cast<double>(rounds()) / (rounds() + later.rounds()))).spread;
  combine(later, [](Row& row, const Row& more) {
    const double weight = static_cast<double>(more.rounds) / (row.rounds + more.rounds);
    row.estimate = row.estimate.scaled(1 - weight);
    row.estimate += more.estimate.scaled(weight);
    row.rounds += more.rounds;
  });
}

// Stopping as soon as the interval is narrow would favour rounds that happened to agree. So the last batch may not
// show less noise than the earlier ones foretold for it.
Estimate CostTable::cautious_total() const {
  const Estimate& total = total_.estimate;
  if (!foreseen_spread_ || !total.spread || foreseen_spread_->residual_variance <= total.spread->residual_variance)
    return total;
  return {total.mean, foreseen_spread_};
}

double CostTable::resolution() const { return half_width(cautious_total()); }

CostReport CostTable::sums() const {
  const auto row_of = [](const std::string& name, const Estimate& estimate) {
    return CostRow{.name = name,
                   .baseline = estimate.mean.baseline,
                   .candidate = estimate.mean.candidate,
                   .spread = estimate.spread};
  };
  CostReport report{
      .rounds = rounds(), .total = row_of("total", cautious_total()), .functions_measured = functions_measured_};
  const auto add = [&](const Key& key, const Row& row) {
    CostRow& added = (report.*families[static_cast<size_t>(key.family)]).emplace_back(row_of(key.name, row.estimate));
    if (!key.within.empty()) added.within = key.within;
    if (row.kind != Kind::none) added.kind = kind_names[static_cast<size_t>(row.kind)];
  };
  Numbering::for_each([&](const Key& key, size_t number) {
    if (number < pipeline_rows_.size() && pipeline_rows_[number].rounds > 0) add(key, pipeline_rows_[number]);
  });
  report.modules.reserve(modules_.size());
  for (const auto& [key, row] : modules_) add(key, row);
  for (const auto& [key, row] : functions_) add(key, row);
  return report;
}

CostReport CostTable::report(Counter counter) const {
  CostReport report = sums();
  report.unit = counter == Counter::cpu_time ? "seconds" : "instructions";
  report.counter = name_of(counter);
  const double total = report.total.baseline;
  judge(report.total, estimate_of(report.total), {total_tolerance * total, total_false_alarms});
  for (const auto family : families) {
    std::vector<CostRow>& rows = report.*family;
    const bool of_functions = family == &CostReport::functions;
    const bool of_totals = family == &CostReport::modules || family == &CostReport::phases;
    const auto tests = static_cast<double>(std::max(std::ssize(rows), of_functions ? functions_measured_ : 0));
    std::ranges::stable_sort(rows, std::greater(), change_of);
    if (of_functions) trim_functions(rows);
    for (CostRow& row : rows) {
      const double tolerance = of_totals ? total_tolerance * row.baseline
                                         : std::max(row_tolerance * row.baseline, row_tolerance_of_total * total);
      judge(row, estimate_of(row), {tolerance, family_false_alarms / tests});
    }
  }
  return report;
}

}  // namespace pipediff
