#include "cli/history_options.h"

#include <fmt/chrono.h>
#include <sys/utsname.h>

#include <algorithm>
#include <set>

#include "cli/run_options.h"
#include "compare/baseline.h"
#include "compare/verdict.h"
#include "model/error.h"
#include "report/text.h"
#include "report/trend_text.h"
#include "store/cache.h"

namespace pipediff {
namespace {

/// In one spelling, so that text sorts as time does.
std::string in_utc(const std::string& date) {
  for (const char* format : {"%FT%T%z", "%F"}) {
    std::tm time{};
    if (const char* end = strptime(date.c_str(), format, &time); end == nullptr || *end != '\0') continue;
    const long offset = time.tm_gmtoff;
    return fmt::format("{:%FT%TZ}", fmt::gmtime(timegm(&time) - offset));
  }
  throw Error("'{}' is not a date; give --date as 2027-01-31 or 2027-01-31T02:00:00Z", date);
}

/// A module that fails drops out of the totals, just as one that leaves the corpus.
std::string setup_digest(const Comparison& comparison, const std::string& target) {
  const Baseline baseline = baseline_of(comparison, target);
  CacheKey key("setup");
  key.add(baseline.setup.variants.baseline).add(baseline.setup.variants.candidate).add(target);
  key.add(comparison.counts.machine ? "codegen" : "");
  for (const auto& [name, module] : baseline.modules)
    if (!module.failure) key.add(module.input);
  return key.digest();
}

/// With whole paths, since a bisection runs in LLVM's folder.
std::string command_of(const Comparison& comparison, const std::string& build) {
  std::vector<std::string> words{"pipediff", "ab"};
  std::set<std::string_view> inputs;
  const auto add_input = [&](const std::string& input) {
    if (!input.empty() && inputs.insert(input).second) words.push_back(fs::absolute(input).lexically_normal());
  };
  for (const ModuleResult& module : comparison.modules) {
    add_input(module.input);
    if (module.more_inputs) std::ranges::for_each(*module.more_inputs, add_input);
  }
  words.insert(words.end(), {"-b", comparison.baseline, "-c", comparison.candidate});
  std::ranges::remove_copy(comparison.options, std::back_inserter(words), "--blame");
  if (!build.empty()) words.insert(words.end(), {"--build", build});
  return shell_command(words);
}

std::set<std::string> measured_names(const Comparison& comparison) {
  std::set<std::string> names;
  if (comparison.time)
    for (const CostRow& row : comparison.time->modules) names.insert(row.name);
  return names;
}

}  // namespace

void HistoryOptions::declare(std::vector<Argument>& arguments) {
  arguments.insert(arguments.end(),
                   {{"--history", "FILE", "The SQLite file that keeps the figures of every night", store_in(file)},
                    {"--commit", "COMMIT", "For the history: the commit under test", store_in(commit)},
                    {"--machine", "NAME", "For the history: the machine (this host)", store_in(machine)},
                    {"--date", "DATE", "For the history: the night's place in it (the run's start)", store_in(date)}});
}

void HistoryOptions::check() const {
  if (file.empty()) {
    if (!(commit + machine + date).empty()) throw Error("--commit, --machine and --date need a --history to go into");
    return;
  }
  if (commit.empty()) throw Error("the history keeps results by commit; name it with --commit");
  if (!date.empty()) in_utc(date);
  History(file, History::Access::write).commit();
}

void HistoryOptions::add(History& history, const Report& report, const std::string& build) const {
  const std::string started = in_utc(date.empty() ? report.started : date);
  for (const Comparison& comparison : report.comparisons)
    history.add({machine_or_host(),
                 comparison.name,
                 command_of(comparison, build),
                 {{commit, started, setup_digest(comparison, report.host_triple)}},
                 series_of(comparison)});
}

void HistoryOptions::judge(const History& history, Report& report) const {
  std::vector<Trend>& trends = report.trends.emplace();
  for (Comparison& comparison : report.comparisons) {
    const Track track = history.load(machine_or_host(), comparison.name);
    // An alert belongs to the newest night, and this one may be filling a gap.
    const bool is_newest = track.nights.back().started == in_utc(date.empty() ? report.started : date);
    for (Trend& trend : described_trends(track, {})) {
      for (Shift& shift : trend.shifts) {
        shift.alert = shift.alert && is_newest;
        if (shift.alert) comparison.regressions.push_back({RegressionKind::history, std::nullopt, shift.message});
      }
      trends.push_back(std::move(trend));
    }
    comparison.verdict = verdict_of(comparison);
  }
}

std::string HistoryOptions::machine_or_host() const {
  utsname system{};
  uname(&system);
  return machine.empty() ? system.nodename : machine;
}

std::optional<Report> counted_night(std::vector<ComparisonPlan> plans, const Report& timed) {
  std::erase_if(plans, [](const ComparisonPlan& plan) { return plan.settings.run.measure != Measure::time; });
  if (plans.empty()) return std::nullopt;
  for (ComparisonPlan& plan : plans) {
    RunSettings& run = plan.settings.run;
    run.measure = Measure::instructions;
    run.resolve_percent.reset();
    run.runs = 1;
    run.blame = run.diffs = run.spans = plan.settings.expect_same = false;
    plan.settings.budgets.clear();
  }
  try {
    Report counted = run_with_progress(plans).report;
    counted.started = timed.started;
    // A total over other modules would look like a step.
    std::erase_if(counted.comparisons, [&](const Comparison& one) {
      const auto own = std::ranges::find(timed.comparisons, one.name, &Comparison::name);
      if (measured_names(one) == measured_names(*own)) return false;
      fmt::print(stderr, "pipediff: the history gets no counts of '{}', since other modules fail under the counter\n",
                 printable(one.name));
      return true;
    });
    return counted;
  } catch (const Error& error) {
    // The night's own results are worth keeping.
    fmt::print(stderr, "pipediff: the history gets no counts: {}\n", printable(error.what(), true));
    return std::nullopt;
  }
}

std::vector<Trend> described_trends(const Track& track, const TrendQuery& query) {
  std::vector<Trend> trends = trends_of(track, query);
  for (Trend& trend : trends) describe_shifts(trend, track.command);
  return trends;
}

}  // namespace pipediff
