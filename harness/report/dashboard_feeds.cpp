// The feeds that hold one side of one run, for a server that keeps the history: LNT and github-action-benchmark.
#include <fmt/chrono.h>

#include <algorithm>

#include "model/json.h"
#include "report/feeds.h"
#include "report/measurements.h"
#include "report/movers.h"
#include "report/names.h"
#include "report/text.h"

namespace pipediff {
namespace {

// One unknown metric makes LNT refuse the whole report.
constexpr auto lnt_metrics = std::to_array<std::pair<const char*, const char*>>(
    {{"compile_time", "compile_time"}, {"text_bytes", "code_size"}, {"peak_memory", "mem_bytes"}});

void add_lnt_tests(Json& tests, const Comparison& comparison, Side side, UniqueNames& unique) {
  for (const MeasuredModule& measured : measured_modules(comparison)) {
    Json test{{"name", unique(comparison.name + "/" + measured.module->name)}, {"compile_status", 0}};
    if (fails_on(*measured.module, side))
      test[measured.module->status == Status::miscompile ? "execution_status" : "compile_status"] = 1;
    for (const auto& [ours, theirs] : lnt_metrics)
      if (const Measurement* measurement = measured.find(ours)) test[theirs] = on_side(measurement->value, side);
    tests.push_back(std::move(test));
  }
  if (!comparison.time || comparison.time->unit != "seconds") return;
  for (const CostRow& row : comparison.time->passes)
    if (const double seconds = side == Side::baseline ? row.baseline : row.candidate; seconds > 0)
      tests.push_back({{"name", unique(comparison.name + "/passes/" + cost_row_name(row))}, {"compile_time", seconds}});
}

void add_action_entries(Json& entries, const Comparison& comparison, Side side, UniqueNames& unique) {
  const std::string extra =
      plain_text(side == Side::baseline ? comparison.baseline : comparison.candidate) + "\n" + code_summary(comparison);
  for (const auto& [metric, unit, value, cost] : measurements_of(comparison)) {
    if (metric == "vector_loops") continue;  // Fewer is not better.
    const std::string name = fmt::format("{}: {}", comparison.name, metric);
    entries.push_back({{"name", unique(name)},
                       {"unit", unit == "seconds" ? "s" : unit},
                       {"value", on_side(value, side)},
                       {"extra", cost ? extra + "\n" + cost_summary(*comparison.time) : extra}});
    if (!cost || !cost->ratio || side != Side::candidate) continue;
    // Unlike the time itself, this does not move with the speed of the runner.
    Json relative{{"name", unique(name + " against the baseline")},
                  {"unit", "%"},
                  {"value", 100 * *cost->ratio},
                  {"extra", cost_summary(*comparison.time)}};
    if (cost->high) relative["range"] = fmt::format("± {:.2f}", 100 * (*cost->high - *cost->ratio));
    entries.push_back(std::move(relative));
  }
}

}  // namespace

std::time_t parse_time(const std::string& text) {
  std::tm parts{};
  const char* const end = strptime(text.c_str(), "%Y-%m-%dT%H:%M:%S%z", &parts);
  if (end == nullptr || *end != '\0')
    throw Error("'{}' is not a date such as 2026-01-05T11:00:00+01:00; git log -1 --format=%cI prints one", text);
  const long offset = parts.tm_gmtoff;
  return timegm(&parts) - offset;
}

OutputFiles lnt_feed(const Report& report, const FeedOptions& options) {
  const std::tm started = fmt::gmtime(parse_time(report.started));
  Json run{
      {"llvm_project_revision", options.revision.empty() ? fmt::format("{:%Y%m%d%H%M%S}", started) : options.revision},
      {"start_time", fmt::format("{:%FT%T}", started)},
      {"end_time", fmt::format("{:%FT%T}", started)}};
  if (!options.commit.empty()) run["commit"] = options.commit;
  Json tests = Json::array();
  UniqueNames unique;
  for (const Comparison& comparison : report.comparisons) add_lnt_tests(tests, comparison, options.side, unique);
  // LNT refuses the same machine and revision twice, so the sides are two machines.
  const std::string machine =
      options.machine.empty() ? fmt::format("{}-{}", report.host_triple, name_of(options.side)) : options.machine;
  const Json feed{{"format_version", "2"}, {"machine", {{"name", unique(machine)}}}, {"run", run}, {"tests", tests}};
  return {{"lnt.json", json_text(feed) + '\n'}};
}

OutputFiles action_feed(const Report& report, const FeedOptions& options) {
  Json entries = Json::array();
  UniqueNames unique;
  for (const Comparison& comparison : report.comparisons) add_action_entries(entries, comparison, options.side, unique);
  if (entries.empty()) throw Error("the report holds no figures, as no module could be compared; export it as junit");
  return {{"action.json", json_text(entries) + '\n'}};
}

}  // namespace pipediff
