#include <algorithm>

#include "cli/console.h"
#include "cli/run_options.h"
#include "model/error.h"
#include "report/diff_view.h"
#include "report/text.h"
#include "store/report_file.h"

namespace pipediff {
namespace {

class Show : public Subcommand {
 public:
  std::vector<Argument> arguments() override {
    std::vector<Argument> arguments{
        {"INPUT", "", "Inputs as for ab, or a JSON report; a last word that is no file is the FUNCTION",
         append_to(inputs_), true, true},
        {"-f,--function", "FUNCTION",
         "A function or global, by its symbol or a part of its C++ name; without one, all that differ",
         store_in(wanted_)}};
    variants_.declare(arguments, false);
    settings_.declare(arguments, {"codegen", "blame", "program", "link-flag", "argument", "ignore", "module", "timeout",
                                  "memory", "jobs", "no-cache"});
    return arguments;
  }

  int run() override {
    std::error_code missing;
    if (inputs_.size() > 1 && wanted_.empty() &&
        (inputs_[0].ends_with(".json") || !fs::is_regular_file(inputs_.back(), missing))) {
      wanted_ = inputs_.back();
      inputs_.pop_back();
    }
    const bool from_report = inputs_[0].ends_with(".json");
    if (from_report == variants_.has_candidate())
      throw Error("show takes either a JSON report, or an input and a candidate (-c)");
    Report report = from_report ? read_report(inputs_[0]) : with_diffs(variants_.plans(inputs_, settings_.settings()));
    keep_wanted(report);
    std::string text;
    for (const Comparison& comparison : report.comparisons) {
      for (const ModuleResult& module : comparison.modules) {
        text += output_screen().paint(
                    printable(fmt::format("{}: {} → {}", module.name, comparison.baseline, comparison.candidate)),
                    Colour::faint) +
                "\n";
        text += module_view(has_diffs(module) ? module : run_again(comparison, module), output_screen());
      }
    }
    print(text.empty() ? "Nothing differs.\n" : text);
    return 0;
  }

 private:
  static Report with_diffs(std::vector<ComparisonPlan> plans) {
    for (ComparisonPlan& plan : plans) {
      plan.settings.run.measure = Measure::none;
      plan.settings.run.diffs = true;
    }
    Report report = run_with_progress(plans).report;
    for (const Comparison& comparison : report.comparisons)
      for (const ModuleResult& module : comparison.modules)
        if (module.status == Status::unreadable)
          throw Error("cannot read '{}': {}", module.name, module.failure.value().message);
    return report;
  }

  static bool has_diffs(const ModuleResult& module) {
    return std::ranges::all_of(
               module.functions,
               [](const FunctionResult& function) { return function.diff || function.assembly_diff; }) &&
           std::ranges::all_of(module.globals, [](const GlobalResult& global) { return global.diff.has_value(); });
  }

  /// A report without diffs tells how to make them, mostly from the cache.
  ModuleResult run_again(const Comparison& comparison, const ModuleResult& module) const {
    ComparisonPlan plan = plan_to_repeat(comparison, module);
    settings_.apply_to(plan.settings);
    plan.settings.run.only_modules = {module.name};
    Report report = with_diffs({plan});
    if (report.comparisons[0].modules.at(0).input_digest != module.input_digest)
      throw Error("'{}' has changed since the report was written; run the comparison again", module.name);
    keep_wanted(report);
    return report.comparisons[0].modules.empty() ? ModuleResult() : report.comparisons[0].modules[0];
  }

  void keep_wanted(Report& report) const {
    const std::vector<std::string> only_modules = settings_.settings().run.only_modules;
    std::vector<std::string> names;
    for (Comparison& comparison : report.comparisons) {
      std::erase_if(comparison.modules, [&](const ModuleResult& module) {
        return module.status == Status::same ||
               (!only_modules.empty() && std::ranges::count(only_modules, module.name) == 0);
      });
      for (const ModuleResult& module : comparison.modules) {
        std::ranges::transform(module.functions, std::back_inserter(names), &FunctionResult::name);
        std::ranges::transform(module.globals, std::back_inserter(names), &GlobalResult::name);
      }
    }
    if (wanted_.empty() || names.empty()) return;
    const bool is_symbol = std::ranges::count(names, wanted_) != 0;
    const auto matches = [&](const std::string& name) {
      return name == wanted_ ||
             (!is_symbol && name.starts_with("_Z") && demangled(name).find(wanted_) != std::string::npos);
    };
    if (std::ranges::none_of(names, matches))
      throw Error("'{}' is the same on both sides, or does not exist; the nearest name that differs is '{}'", wanted_,
                  nearest_name(wanted_, names));
    for (Comparison& comparison : report.comparisons) {
      for (ModuleResult& module : comparison.modules) {
        std::erase_if(module.functions, [&](const FunctionResult& function) { return !matches(function.name); });
        std::erase_if(module.globals, [&](const GlobalResult& global) { return !matches(global.name); });
      }
      std::erase_if(comparison.modules,
                    [](const ModuleResult& module) { return module.functions.empty() && module.globals.empty(); });
    }
  }

  std::vector<std::string> inputs_;
  std::string wanted_;
  VariantOptions variants_;
  SettingOptions settings_;
};

}  // namespace

Subcommand& show_command() {
  static Show command;
  return command;
}

}  // namespace pipediff
