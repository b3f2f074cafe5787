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

/// What a run writes, and how it ends.
class OutputOptions {
 public:
  void declare(std::vector<Argument>& arguments);

  /// Runs the plans, lets `judge` amend the report, writes the files and prints. Returns the exit status.
  int run_and_report(std::vector<ComparisonPlan> plans, const std::function<void(Report&)>& judge = {}) const;

 private:
  std::map<std::string_view, std::string> files_;
  std::string trace_;
  HistoryOptions history_;
  BisectOptions bisection_;
};

RunResult run_with_progress(const std::vector<ComparisonPlan>& plans);

}  // namespace pipediff
