// How `ab`, `run` and `history` add a report to the history, and read trends from it.
#pragma once

#include "cli/command.h"
#include "compare/trends.h"
#include "model/settings.h"
#include "store/history.h"

namespace pipediff {

struct HistoryOptions {
  std::string file, commit, machine, date;

  void declare(std::vector<Argument>& arguments);

  /// Fails now, rather than after a long run, if `add` would.
  void check() const;

  /// `build` is what a reproducer is to pass to --build.
  void add(History& history, const Report& report, const std::string& build) const;

  /// Gives a report that was just added its trends, and a regression for each alert.
  void judge(const History& history, Report& report) const;

  std::string machine_or_host() const;
};

/// Runs the timed comparisons of a night once more, and counts their instructions. Where that fails, it says why on
/// standard error. The result is to be added before the night's own report, whose figures of memory it would clear.
std::optional<Report> counted_night(std::vector<ComparisonPlan> plans, const Report& timed);

std::vector<Trend> described_trends(const Track& track, const TrendQuery& query);

}  // namespace pipediff
