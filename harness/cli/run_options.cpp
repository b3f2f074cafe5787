#include "cli/run_options.h"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>

#include "cli/console.h"
#include "compare/bisection.h"
#include "model/error.h"
#include "report/formats.h"
#include "report/perfetto.h"
#include "report/terminal.h"
#include "report/trend_text.h"
#include "run/corpus.h"

namespace pipediff {
namespace {

constexpr auto repeating_settings =
    std::to_array<std::string_view>({"budget", "module", "ignore", "link-flag", "argument"});

/// In `--json a.ll b.ll`, the report's name was forgotten.
void check_output(const fs::path& file) {
  if (file.empty()) return;
  const std::string extension = boost::to_lower_copy(file.extension().string());
  if (extension == ".ll" || extension == ".bc" || extension == ".toml" || !language_of(file).empty())
    throw Error("'{}' looks like an input, and a report would overwrite it; give the report another name",
                file.string());
  check_writable(file);
}

}  // namespace

void SettingOptions::declare(std::vector<Argument>& arguments, const std::vector<std::string_view>& names) {
  for (const Setting& setting : all_settings()) {
    if (!names.empty() && std::ranges::count(names, setting.name) == 0) continue;
    arguments.push_back(
        {.names = fmt::format("{}--{}", setting.name == "jobs" ? "-j," : "", setting.name),
         .value_name = std::string(setting.value_name),
         .help = std::string(setting.help),
         .take = [this, name = setting.name](const std::string& value) { given_.emplace_back(name, value); },
         .repeats = std::ranges::count(repeating_settings, setting.name) != 0});
  }
}

void SettingOptions::apply_to(Settings& settings) const {
  for (const auto& [name, value] : given_) apply_setting(settings, name, value);
}

Settings SettingOptions::settings() const {
  Settings settings;
  apply_to(settings);
  return settings;
}

void VariantOptions::declare(std::vector<Argument>& arguments, bool candidate_required) {
  arguments.push_back({"-b,--baseline", "VARIANT", "A pipeline and its modifiers (O2)", store_in(baseline_)});
  arguments.push_back({"-c,--candidate", "VARIANT", "Likewise; with a leading + it extends the baseline",
                       append_to(candidates_), candidate_required, true});
}

std::vector<ComparisonPlan> VariantOptions::plans(const std::vector<std::string>& inputs,
                                                  const Settings& settings) const {
  const Variant baseline = parse_variant(baseline_);
  std::vector<ComparisonPlan> plans;
  plans.reserve(candidates_.size());
  for (const std::string& candidate : candidates_)
    plans.push_back({candidate, inputs, {baseline, parse_variant(candidate, &baseline)}, settings});
  return plans;
}

void ReportOptions::declare(std::vector<Argument>& arguments) {
  for (const ReportFormat& format : report_formats)
    arguments.push_back(
        {fmt::format("--{}", format.option), "FILE", std::string(format.help), store_in(files_[format.option])});
  arguments.push_back(
      {"--details", "", "Print the tables of every comparison, however many there are", switch_on(details_)});
  history_.declare(arguments);
}

void ReportOptions::check() const {
  for (const auto& [option, file] : files_) check_output(file);
  history_.check();
}

void ReportOptions::publish(Report& report, const std::string& build, const std::optional<Report>& counted) const {
  // An alert is given only once, so the night counts only when the reports that tell of it are written.
  std::optional<History> history;
  if (has_history()) {
    history.emplace(history_.file, History::Access::write);
    if (counted) history_.add(*history, *counted, build);
    history_.add(*history, report, build);
    history_.judge(*history, report);
  }
  for (const ReportFormat& format : report_formats)
    if (const std::string& file = files_.at(format.option); !file.empty())
      stream_file(file, [&](const Sink& sink) { format.write(report, sink); });
  if (history) history->commit();

  const Screen screen = output_screen();
  const std::string alerts = report.trends ? alerts_text(*report.trends, screen) : "";
  print((details_ ? detailed_report(report, screen) : terminal_report(report, screen)) + (alerts.empty() ? "" : "\n") +
        alerts);
}

void OutputOptions::declare(std::vector<Argument>& arguments) {
  reports_.declare(arguments);
  arguments.push_back({"--trace", "FILE", "Also write a trace of both sides, for Perfetto", store_in(trace_)});
  arguments.push_back({"--shard", "I/N", "Do only part I, from 1, of N even parts; `pipediff merge` joins them",
                       [this](const std::string& value) { shard_ = parse_shard(value); }});
  arguments.push_back({"--count", "", "For the history: also count the instructions of what is timed, in one more run",
                       switch_on(counts_)});
  bisection_.declare(arguments);
}

int OutputOptions::run_and_report(std::vector<ComparisonPlan> plans, const std::function<void(Report&)>& judge) const {
  for (ComparisonPlan& plan : plans) {
    plan.settings.run.diffs = plan.settings.run.diffs || reports_.needs_diffs();
    plan.settings.run.spans = !trace_.empty();
    plan.settings.run.shard = shard_;
    check_settings(plan.settings);
  }
  if (shard_ && reports_.has_history())
    throw Error("a shard's totals are no night of the history; give --history to `pipediff merge`");
  if (shard_ && bisection_.bisecting) throw Error("a shard cannot judge a commit; bisect without --shard");
  if (counts_ && !reports_.has_history()) throw Error("--count needs a --history to go into");
  reports_.check();
  check_output(trace_);

  std::optional<RunResult> result = bisection_.build_and_run(plans);
  if (!result) return bisect_skip;
  if (judge) judge(result->report);
  if (!trace_.empty()) stream_file(trace_, [&](const Sink& sink) { write_perfetto_trace(result->timelines, sink); });
  reports_.publish(result->report, bisection_.build, counts_ ? counted_night(plans, result->report) : std::nullopt);
  return bisection_.status_of(result->report, plans);
}

RunResult run_with_progress(const std::vector<ComparisonPlan>& plans) {
  ProgressBar bar;
  return run_comparisons(plans, [&](std::string_view stage, double done) { bar.show(stage, done); });
}

}  // namespace pipediff
