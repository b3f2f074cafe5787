// The feeds with a file for each side, for the compare.py of LLVM's test-suite and that of Google Benchmark.
#include "model/json.h"
#include "report/feeds.h"
#include "report/measurements.h"
#include "report/movers.h"
#include "report/names.h"

namespace pipediff {
namespace {

// Either script takes the geometric mean of what it reads, which one zero would ruin.
bool has_ratio(const Pair<double>& value) { return value.baseline > 0 && value.candidate > 0; }

std::string prefix_of(const Report& report, const Comparison& comparison) {
  return report.comparisons.size() > 1 ? comparison.name + "/" : "";
}

Json test_suite_side(const Report& report, Side side) {
  Json tests = Json::array();
  UniqueNames unique;
  for (const Comparison& comparison : report.comparisons) {
    for (const auto& [module, measurements] : measured_modules(comparison)) {
      Json metrics = Json::object();
      for (const Measurement& measurement : measurements)
        if (has_ratio(measurement.value)) metrics[std::string(measurement.metric)] = on_side(measurement.value, side);
      if (metrics.empty()) continue;
      // --filter-hash asks only whether the two sides' hashes are equal.
      const std::string hash = module->input_digest + (module->status == Status::same ? "" : "-" + name_of(side));
      tests.push_back(
          {{"name", unique(prefix_of(report, comparison) + module->name)}, {"hash", hash}, {"metrics", metrics}});
    }
  }
  if (tests.empty()) throw Error("the report holds no figures, as no module could be compared; export it as junit");
  return {{"tests", tests}};
}

Json gbench_side(const Report& report, Side side) {
  Json benchmarks = Json::array();
  UniqueNames unique;
  for (const Comparison& comparison : report.comparisons) {
    if (!comparison.time || comparison.time->unit != "seconds") continue;
    const auto add = [&](const std::string& name, const CostRow& row, bool is_sum) {
      const Pair<double> seconds{row.baseline, row.candidate};
      if (!has_ratio(seconds)) return;
      const double microseconds = 1e6 * on_side(seconds, side);
      // Sums over the modules are aggregates, which stay out of the geometric mean.
      Json benchmark{{"name", unique(prefix_of(report, comparison) + name)},
                     {"run_type", is_sum ? "aggregate" : "iteration"},
                     {"iterations", comparison.time->rounds},
                     {"real_time", microseconds},
                     {"cpu_time", microseconds},
                     {"time_unit", "us"},
                     {"label", name_of(row.verdict)}};
      if (is_sum) benchmark["aggregate_name"] = "sum";
      benchmarks.push_back(std::move(benchmark));
    };
    for (const CostRow& row : comparison.time->modules) add(row.name, row, false);
    add("total", comparison.time->total, true);
    for (const CostRow& row : comparison.time->passes) add("passes/" + cost_row_name(row), row, true);
  }
  if (benchmarks.empty())
    throw Error("Google Benchmark compares only times, and the report holds none; run with --measure time");
  return {{"context", {{"date", report.started}, {"executable", "pipediff"}}}, {"benchmarks", benchmarks}};
}

OutputFiles both_sides(const Report& report, Json (*side_of)(const Report&, Side)) {
  return {{"baseline.json", json_text(side_of(report, Side::baseline)) + '\n'},
          {"candidate.json", json_text(side_of(report, Side::candidate)) + '\n'}};
}

}  // namespace

OutputFiles test_suite_feed(const Report& report, const FeedOptions&) { return both_sides(report, test_suite_side); }

OutputFiles gbench_feed(const Report& report, const FeedOptions&) { return both_sides(report, gbench_side); }

}  // namespace pipediff
