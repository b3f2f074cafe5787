#include <fmt/chrono.h>

#include <algorithm>
#include <charconv>

#include "cli/console.h"
#include "cli/history_options.h"
#include "model/error.h"
#include "model/report_json.h"
#include "model/settings.h"
#include "report/trend_text.h"
#include "store/report_file.h"

namespace pipediff {
namespace {

void require_known(std::string_view kind, const std::string& name, const std::vector<std::string>& known) {
  if (!name.empty() && std::ranges::count(known, name) == 0) throw Error("{}", unknown_name(kind, name, known));
}

template <class Number>
Number positive(std::string_view option, std::string_view text) {
  Number value{};
  if (std::from_chars(text.begin(), text.end(), value).ptr != text.end() || !(value > 0 && value < 1e9))
    throw Error("{}: '{}' is not a number above 0", option, text);
  return value;
}

class HistoryCommand : public Subcommand {
 public:
  std::vector<Argument> arguments() override {
    std::vector<Argument> arguments{
        {"ACTION", "show|check|add",
         "show (the default); check: only the newest night's alerts, with exit status 1; add", store_in(action_)},
        {"REPORT", "", "For add: a JSON report", store_in(report_)},
        {"--comparison", "NAME", "Only this one", store_in(comparison_)},
        {"--metric", "METRIC", "Only this one: time, ir, text-bytes and the others of a budget",
         store_in(query_.metric)},
        {"--pass", "PASS", "The cost of this pass, whether it shifted or not", store_in(query_.pass)},
        {"--of", "overhead|baseline|candidate", "The candidate's excess, or one side's own figure", store_in(of_)},
        {"--least", "PERCENT", "The smallest shift worth telling, as a share of the total",
         [this](const std::string& value) {
           query_.least_percent =
               positive<double>("--least", value.substr(0, value.size() - (value.ends_with('%') ? 1 : 0)));
         }},
        {"--points", "N", "How many of the latest nights --json lists (120)",
         [this](const std::string& value) { query_.points = positive<int>("--points", value); }},
        {"--json", "FILE", "Also write the trends, as a JSON report", store_in(json_)},
        {"--build", "COMMAND", "For add: what a bisection is to run at each commit", store_in(build_)}};
    options_.declare(arguments);
    return arguments;
  }

  int run() override {
    require_known("action", action_, {"show", "check", "add"});
    if ((action_ == "add") == report_.empty())
      throw Error("`history add` takes a JSON report, and no other action does");
    if (action_ == "add") return add();
    if (!options_.commit.empty() || !options_.date.empty()) throw Error("--commit and --date belong to `history add`");
    require_known("metric", query_.metric, enum_names<Metric>());
    require_known("figure", of_, enum_names<TrendOf>());
    query_.of = enum_named<TrendOf>(of_);

    const Report report{.pipediff = PIPEDIFF_VERSION,
                        .started = fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr))),
                        .trends = trends()};
    if (!json_.empty()) stream_file(json_, [&](const Sink& sink) { write_report_json(report, sink); });
    if (action_ != "check") {
      print(report.trends->empty() ? "The history has no such figures.\n"
                                   : trends_text(*report.trends, output_screen()));
      return 0;
    }
    const std::string alerts = alerts_text(*report.trends, output_screen());
    print(alerts);
    return alerts.empty() ? 0 : 1;
  }

 private:
  int add() const {
    Report report = read_report(report_);
    require_whole_run(report, report_);
    std::vector<std::string> names;
    std::ranges::transform(report.comparisons, std::back_inserter(names), &Comparison::name);
    require_known("comparison", comparison_, names);
    std::erase_if(report.comparisons,
                  [&](const Comparison& one) { return !comparison_.empty() && one.name != comparison_; });
    options_.check();
    History history(options_.file, History::Access::write);
    options_.add(history, report, build_);
    history.commit();
    return 0;
  }

  std::vector<Trend> trends() const {
    const History history(options_.file, History::Access::read);
    std::vector<Trend> trends;
    std::vector<std::string> machines, comparisons, passes;
    for (const Track& entry : history.tracks()) {
      machines.push_back(entry.machine);
      if (!options_.machine.empty() && entry.machine != options_.machine) continue;
      comparisons.push_back(entry.comparison);
      if (!comparison_.empty() && entry.comparison != comparison_) continue;
      const Track track = history.load(entry.machine, entry.comparison);
      for (const Series& series : track.series) passes.push_back(series.key.pass);
      std::ranges::move(described_trends(track, query_), std::back_inserter(trends));
    }
    require_known("machine", options_.machine, machines);
    require_known("comparison", comparison_, comparisons);
    require_known("pass", query_.pass, passes);
    return trends;
  }

  std::string action_ = "show";
  std::string report_, comparison_, of_, json_, build_;
  HistoryOptions options_{.file = "reports/history.sqlite"};
  TrendQuery query_;
};

}  // namespace

Subcommand& history_command() {
  static HistoryCommand command;
  return command;
}

}  // namespace pipediff
