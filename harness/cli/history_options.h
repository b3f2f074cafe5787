// How `ab`, `run` and `history` add a report to the history, and read trends from it.
#pragma once

#include "cli/command.h"
#include "compare/trends.h"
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

std::vector<Trend> described_trends(const Track& track, const TrendQuery& query);

}  // namespace pipediff
