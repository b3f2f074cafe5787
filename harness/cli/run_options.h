// The options that the commands which run comparisons have in common.
#pragma once

#include "cli/bisect_options.h"
#include "cli/history_options.h"
#include "run/comparisons.h"

namespace pipediff {

/// Entries of the settings table, as options.
class SettingOptions {
 public:
  /// With no names, all of them.
  void declare(std::vector<Argument>& arguments, const std::vector<std::string_view>& names = {});
  void apply_to(Settings& settings) const;
  Settings settings() const;

 private:
  std::vector<std::pair<std::string_view, std::string>> given_;
};

/// -b and -c.
class VariantOptions {
 public:
  void declare(std::vector<Argument>& arguments, bool candidate_required);
  bool has_candidate() const { return !candidates_.empty(); }
  std::vector<ComparisonPlan> plans(const std::vector<std::string>& inputs, const Settings& settings) const;

 private:
  std::string baseline_ = "O2";
  std::vector<std::string> candidates_;
};

/// What is written of a report, and printed.
class ReportOptions {
 public:
  void declare(std::vector<Argument>& arguments);
  bool needs_diffs() const { return !files_.at("html").empty(); }
  bool has_history() const { return !history_.file.empty(); }

  /// Fails now, rather than after a long run, if `publish` would.
  void check() const;

  /// The history may add regressions. `build` is what its reproducers are to pass to --build.
  void publish(Report& report, const std::string& build = "", const std::optional<Report>& counted = {}) const;

 private:
  std::map<std::string_view, std::string> files_;
  bool details_ = false;
  HistoryOptions history_;
};

/// What a run writes, and how it ends.
class OutputOptions {
 public:
  void declare(std::vector<Argument>& arguments);

  /// Runs the plans, lets `judge` amend the report, writes the files and prints. Returns the exit status.
  int run_and_report(std::vector<ComparisonPlan> plans, const std::function<void(Report&)>& judge = {}) const;

 private:
  ReportOptions reports_;
  std::string trace_;
  std::optional<Shard> shard_;
  bool counts_ = false;
  BisectOptions bisection_;
};

RunResult run_with_progress(const std::vector<ComparisonPlan>& plans);

}  // namespace pipediff
