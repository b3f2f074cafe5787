#include "compare/baseline.h"

#include <algorithm>

#include "cli/baseline_options.h"
#include "cli/console.h"
#include "cli/run_options.h"
#include "model/error.h"
#include "report/news_text.h"
#include "report/text.h"
#include "store/report_file.h"

namespace pipediff {
namespace {

class BaselineCommand : public Subcommand {
 public:
  std::vector<Argument> arguments() override {
    std::vector<Argument> arguments{
        {"ACTION", "record|show|accept",
         "record: run the suite and store its results; show; accept: store those of a report", store_in(action_), true},
        {"SUITE", "", "A TOML file of comparisons", store_in(suite_file_), true},
        {"REPORT", "", "For accept: the JSON report of a run of that suite", store_in(report_file_)},
        baseline_folder_option(folder_),
        {"--comparison", "NAME", "Only this one; may be repeated", append_to(comparisons_), false, true}};
    settings_.declare(arguments, {"module", "timeout", "memory", "jobs", "no-cache"});
    return arguments;
  }

  int run() override {
    const std::vector<std::string> actions{"record", "show", "accept"};
    if (std::ranges::count(actions, action_) == 0) throw Error("{}", unknown_name("action", action_, actions));
    if ((action_ == "accept") == report_file_.empty())
      throw Error("call it as `baseline accept SUITE REPORT.json`, `baseline record SUITE` or `baseline show SUITE`");
    Suite suite = read_suite(suite_file_, [&](Settings& settings) { settings_.apply_to(settings); });
    keep_wanted(suite.plans);
    const BaselineFolder folder = baseline_folder(suite, folder_);
    if (action_ == "show") {
      show(suite, folder);
      return 0;
    }
    for (const ComparisonPlan& plan : suite.plans) folder.check_replaceable(plan.name);
    store(action_ == "record" ? untimed_report(suite.plans) : given_report(suite), folder);
    return 0;
  }

 private:
  void keep_wanted(std::vector<ComparisonPlan>& plans) const {
    if (comparisons_.empty()) return;
    std::vector<std::string> names;
    std::ranges::transform(plans, std::back_inserter(names), &ComparisonPlan::name);
    for (const std::string& name : comparisons_)
      if (std::ranges::count(names, name) == 0) throw Error("{}", unknown_name("comparison", name, names));
    std::erase_if(plans, [&](const ComparisonPlan& plan) { return std::ranges::count(comparisons_, plan.name) == 0; });
  }

  static void show(const Suite& suite, const BaselineFolder& folder) {
    const Screen screen = output_screen();
    for (const ComparisonPlan& plan : suite.plans) {
      const std::optional<Baseline> baseline = folder.load(plan.name);
      print(fmt::format("{}  {}\n{}", screen.paint(printable(plan.name), Colour::bold),
                        screen.paint(printable(folder.file_of(plan.name).string()), Colour::faint),
                        baseline ? baseline_overview(*baseline, screen) : "  None is recorded.\n"));
    }
  }

  static Report untimed_report(std::vector<ComparisonPlan> plans) {
    for (ComparisonPlan& plan : plans) {
      plan.settings.run.measure = Measure::none;
      plan.settings.run.resolve_percent.reset();
      plan.settings.budgets.clear();
    }
    return run_with_progress(plans).report;
  }

  Report given_report(const Suite& suite) const {
    Report report = read_report(report_file_);
    std::erase_if(report.comparisons, [&](const Comparison& comparison) {
      return std::ranges::count(suite.plans, comparison.name, &ComparisonPlan::name) == 0;
    });
    if (report.comparisons.empty())
      throw Error("'{}' has none of the comparisons asked for; give a report of `pipediff run {}`", report_file_,
                  suite_file_);
    const std::vector<std::string> wanted = settings_.settings().run.only_modules;
    if (wanted.empty()) return report;
    std::vector<std::string> names;
    for (Comparison& comparison : report.comparisons) {
      std::ranges::transform(comparison.modules, std::back_inserter(names), &ModuleResult::name);
      std::erase_if(comparison.modules,
                    [&](const ModuleResult& module) { return std::ranges::count(wanted, module.name) == 0; });
    }
    for (const std::string& name : wanted)
      if (std::ranges::count(names, name) == 0) throw Error("{}", unknown_name("module", name, names));
    std::erase_if(report.comparisons, [](const Comparison& comparison) { return comparison.modules.empty(); });
    return report;
  }

  /// A report may cover only some modules, so the others are kept.
  static void keep_other_modules(Baseline& baseline, const BaselineFolder& folder) {
    std::optional<Baseline> stored = folder.load(baseline.comparison);
    if (!stored) return;
    const size_t covered = baseline.modules.size();
    baseline.modules.merge(stored->modules);
    std::vector<std::string> reasons = mismatches(stored->setup, baseline.setup);
    if (stored->setup.variants != baseline.setup.variants) reasons.emplace_back("The baseline is of other variants.");
    if (baseline.modules.size() > covered && !reasons.empty())
      throw Error("{}: {} Results for a part of its modules cannot join it; record the whole suite",
                  folder.file_of(baseline.comparison).string(), reasons.front());
  }

  void store(const Report& report, const BaselineFolder& folder) const {
    const Descriptor lock = folder.lock();
    std::vector<Baseline> baselines;
    for (const Comparison& comparison : report.comparisons) {
      for (const ModuleResult& module : comparison.modules)
        if (module.status == Status::unreadable)
          throw Error("nothing was stored, since '{}' could not be read: {}", module.name,
                      module.failure.value_or(Failure()).message);
      baselines.push_back(baseline_of(comparison, report.host_triple));
      if (action_ == "accept" || !settings_.settings().run.only_modules.empty())
        keep_other_modules(baselines.back(), folder);
    }
    std::string text;
    for (const Baseline& baseline : baselines) {
      folder.save(baseline);
      text +=
          fmt::format("{}: {}\n", printable(folder.file_of(baseline.comparison).string()), baseline_contents(baseline));
    }
    print(text);
  }

  std::string action_, suite_file_, report_file_, folder_;
  std::vector<std::string> comparisons_;
  SettingOptions settings_;
};

}  // namespace

Subcommand& baseline_command() {
  static BaselineCommand command;
  return command;
}

}  // namespace pipediff
