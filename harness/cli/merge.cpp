#include "cli/baseline_options.h"
#include "cli/run_options.h"
#include "compare/shard_merge.h"
#include "compare/verdict.h"
#include "model/error.h"
#include "store/report_file.h"

namespace pipediff {
namespace {

class Merge : public Subcommand {
 public:
  std::vector<Argument> arguments() override {
    std::vector<Argument> arguments{
        {"REPORT", "", "The JSON report of each shard, in any order", append_to(files_), true, true},
        baseline_folder_option(baselines_),
        {"--budget", "METRIC[/SCOPE/NAME]=PERCENT", "In place of all the budgets that the shards were given",
         append_to(budgets_), false, true}};
    reports_.declare(arguments);
    return arguments;
  }

  int run() override {
    reports_.check();
    ShardMerge merge;
    Spool spool;
    for (const std::string& file : files_) {
      Report shard = read_report(file, spool);
      note_baselines(shard);
      merge.add(std::move(shard), file);
    }
    Suite suite{merge.plans()};
    for (ComparisonPlan& plan : suite.plans) {
      if (!budgets_.empty()) plan.settings.budgets.clear();
      for (const std::string& budget : budgets_) apply_setting(plan.settings, "budget", budget);
      check_settings(plan.settings);
    }
    Report report = std::move(merge).finish(suite.plans);
    if (!baselines_.empty() || !judged_.empty()) judge(report, suite);
    reports_.publish(report);
    return exit_status(report);
  }

 private:
  void note_baselines(const Report& shard) {
    for (const Comparison& comparison : shard.comparisons) {
      if (comparison.stored_baseline) judged_.try_emplace(comparison.name, comparison.stored_baseline->file);
      strict_ = strict_ || (comparison.portion && comparison.portion->strict);
    }
  }

  void judge(Report& report, const Suite& suite) const {
    const BaselineFolder folder(baselines_.empty() ? judged_.begin()->second.parent_path() : fs::path(baselines_));
    // Without its baseline, every new difference would pass.
    for (const auto& [name, file] : judged_)
      if (std::error_code missing; !fs::exists(folder.file_of(name), missing))
        throw Error(
            "the shards of '{}' were judged against a baseline, and there is none at '{}'; name its folder with "
            "--baselines",
            name, folder.file_of(name).string());
    baseline_judge(suite, folder, strict_)(report);
  }

  std::vector<std::string> files_, budgets_;
  std::string baselines_;
  std::map<std::string, fs::path> judged_;  ///< The baseline that the shards of each comparison had.
  bool strict_ = false;
  ReportOptions reports_;
};

}  // namespace

Subcommand& merge_command() {
  static Merge command;
  return command;
}

}  // namespace pipediff
