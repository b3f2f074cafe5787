// Intervals and verdicts, on a simulated machine whose true costs are known.
#include "compare/cost_table.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

namespace pipediff {
namespace {

/// Its speed drifts by 10% from round to round for both sides alike, and each pass has noise of its own.
struct Machine {
  explicit Machine(uint32_t seed) : random(seed) {}

  CostTable measure(int rounds, const std::string& module = "module") {
    Pair<SideResult> sides;
    for (uint32_t i = 0; i < passes; ++i) sides.baseline.passes.push_back({"p" + std::to_string(i), std::to_string(i)});
    sides.candidate.passes = sides.baseline.passes;
    sides.baseline.once = sides.candidate.once = {.total = shared, .passes = {{0, "shared", shared}}};
    for (int round = 0; round < rounds; ++round) {
      const double speed = std::exp(0.1 * normal(random));
      for (SideResult* side : {&sides.baseline, &sides.candidate}) {
        Costs& costs = side->rounds.emplace_back();
        for (uint32_t i = 0; i < passes; ++i) {
          const double factor = i == 0 && side == &sides.candidate ? 1 + growth * passes : 1;
          costs.passes.push_back({i, "", std::llround(1e7 * factor * speed * (1 + noise * normal(random)))});
          costs.total += costs.passes.back().amount;
        }
        for (int i = 0; i < functions; ++i)
          costs.functions["f" + std::to_string(i)] = std::llround(4e5 * speed * (1 + noise * normal(random)));
      }
    }
    return CostTable::of_module(module, sides.baseline, sides.candidate, Counter::cpu_time);
  }

  CostReport report(int rounds, int modules = 1) {
    CostTable table;
    for (int i = 0; i < modules; ++i) table.add_modules(measure(rounds, std::to_string(i)));
    return table.report(Counter::cpu_time);
  }

  uint32_t passes = 4;
  double growth = 0;  ///< Of the repeated passes together; the first one pays it all.
  double noise = 0.02;
  int64_t shared = 0;
  int functions = 0;
  std::mt19937 random;
  std::normal_distribution<double> normal;
};

bool is_alarm(const CostRow& row) { return row.verdict == CostVerdict::slower || row.verdict == CostVerdict::faster; }

bool covers(const CostRow& row, double ratio) { return row.low.value() <= ratio && ratio <= row.high.value(); }

CostVerdict verdict_of(const std::vector<Pair<double>>& rounds) {
  CostRow row;
  judge(row, estimate_rounds(rounds), {.tolerance = 1, .false_alarms = 0.01});
  return row.verdict;
}

TEST(Statistics, GivesStudentsInterval) {
  // The differences are -1, 0 and 1, whose mean has a standard error of 1/sqrt(3); t(0.975, 2) is 4.3027.
  const std::vector<Pair<double>> rounds{{100, 99}, {100, 100}, {100, 101}};
  EXPECT_NEAR(half_width(estimate_rounds(rounds)), 4.3027 / std::sqrt(3) / 100, 1e-6);
}

TEST(Statistics, SameNeedsTheWholeIntervalInsideTheTolerance) {
  EXPECT_EQ(verdict_of({{100, 100.1}, {200, 200}, {150, 149.9}}), CostVerdict::same);
  EXPECT_EQ(verdict_of({{100, 110}, {200, 200}, {150, 140}}), CostVerdict::inconclusive);
  EXPECT_EQ(verdict_of({{100, 110.1}, {200, 220}, {150, 164.9}}), CostVerdict::slower);
  EXPECT_EQ(verdict_of({{110.1, 100}, {220, 200}, {164.9, 150}}), CostVerdict::faster);
}

TEST(CostTable, OneRoundDecidesNothing) {
  Machine machine(1);
  machine.growth = 1;
  const CostRow total = machine.report(1).total;
  EXPECT_EQ(total.verdict, CostVerdict::inconclusive);
  EXPECT_FALSE(total.low || total.high);
}

TEST(CostTable, IntervalsCoverTheTruth) {
  for (const auto& [rounds, modules] : {std::pair(2, 1), std::pair(6, 1), std::pair(4, 5)}) {
    Machine machine(2);
    machine.growth = 0.05;
    int covered = 0;
    for (int trial = 0; trial < 1000; ++trial) covered += covers(machine.report(rounds, modules).total, 1.05) ? 1 : 0;
    EXPECT_GE(covered, 930) << rounds << " rounds of " << modules;
    EXPECT_LE(covered, 985) << rounds << " rounds of " << modules;
  }
}

TEST(CostTable, ManyRowsBreedNoFalseAlarms) {
  Machine machine(3);
  machine.passes = 100;
  machine.noise = 0.1;
  int runs_with_alarms = 0;
  for (int trial = 0; trial < 200; ++trial) {
    const CostReport report = machine.report(6);
    bool alarm = is_alarm(report.total);
    for (const auto* rows : {&report.phases, &report.passes, &report.positions, &report.modules})
      alarm = alarm || std::ranges::any_of(*rows, is_alarm);
    runs_with_alarms += alarm ? 1 : 0;
  }
  EXPECT_LE(runs_with_alarms, 2);
}

TEST(CostTable, FindsHalfAPercentAndNamesItsPass) {
  Machine machine(4);
  machine.passes = 20;
  machine.growth = 0.005;
  int found = 0;
  for (int trial = 0; trial < 20; ++trial) {
    const CostReport report = machine.report(20, 4);
    const bool named = report.passes[0].name == "p0" && report.passes[0].verdict == CostVerdict::slower;
    found += named && report.total.verdict == CostVerdict::slower ? 1 : 0;
  }
  EXPECT_GE(found, 19);
}

TEST(CostTable, StoppingEarlyKeepsTheIntervalValid) {
  Machine machine(5);
  int covered = 0;
  for (int trial = 0; trial < 10'000; ++trial) {
    CostTable table = machine.measure(6);
    while (table.resolution() > 0.007) table.add_rounds(machine.measure(4));
    covered += covers(table.report(Counter::cpu_time).total, 1) ? 1 : 0;
  }
  EXPECT_GE(covered, 9300);
}

TEST(CostTable, TheReportsOfShardsAddUpToThatOfOneRun) {
  Machine machine(7);
  machine.growth = 0.01;
  machine.functions = 90;  // Each shard reports only some of its functions.
  CostTable whole, merged;
  for (int shard = 0; shard < 3; ++shard) {
    CostTable part;
    for (int module = 0; module < 4; ++module) {
      const CostTable costs = machine.measure(6, std::to_string(4 * shard + module));
      whole.add_modules(costs);
      part.add_modules(costs);
    }
    merged.add_modules(CostTable::of_report(part.report(Counter::cpu_time)));
  }
  const auto rows_of = [](const CostTable& table) {
    const CostReport report = table.report(Counter::cpu_time);
    std::vector<CostRow> rows{report.total};
    for (const auto* list : {&report.phases, &report.passes, &report.positions, &report.modules, &report.functions})
      rows.insert(rows.end(), list->begin(), list->end());
    return rows;
  };
  const std::vector<CostRow> expected = rows_of(whole);
  const std::vector<CostRow> actual = rows_of(merged);
  ASSERT_EQ(actual.size(), expected.size());
  EXPECT_EQ(merged.report(Counter::cpu_time).functions.size(), 200U);
  for (size_t i = 0; i < actual.size(); ++i) {
    const auto labels = [](const CostRow& row) { return std::tie(row.name, row.within, row.kind, row.verdict); };
    EXPECT_EQ(labels(actual[i]), labels(expected.at(i)));
    EXPECT_NEAR(actual[i].low.value_or(-1), expected[i].low.value_or(-1), 1e-9);
    EXPECT_NEAR(actual[i].change_high.value(), expected[i].change_high.value(), 1e-9);
  }
}

TEST(CostTable, TheRatioIsAgainstTheWholePipeline) {
  Machine machine(6);
  machine.growth = 1;
  machine.shared = 360'000'000;  // Nine times the passes that are repeated.
  const CostReport report = machine.report(200);
  EXPECT_NEAR(report.total.ratio.value(), 1.1, 0.005);
  for (const auto* rows : {&report.phases, &report.passes, &report.positions, &report.modules}) {
    double sum = 0;
    for (const CostRow& row : *rows) sum += row.candidate;
    EXPECT_NEAR(sum, report.total.candidate, 1e-9);
  }
}

}  // namespace
}  // namespace pipediff
