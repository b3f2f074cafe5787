#include "cli/baseline_options.h"
#include "cli/run_options.h"

namespace pipediff {
namespace {

class RunSuite : public Subcommand {
 public:
  std::vector<Argument> arguments() override {
    std::vector<Argument> arguments{
        {"SUITE", "", "A TOML file of comparisons; options here override its settings", store_in(suite_), true},
        baseline_folder_option(baselines_),
        {"--strict", "", "Hold results to their baselines even if the LLVM, the target or the input is another",
         switch_on(strict_)}};
    settings_.declare(arguments);
    outputs_.declare(arguments);
    return arguments;
  }

  int run() override {
    const Suite suite = read_suite(suite_, [&](Settings& settings) { settings_.apply_to(settings); });
    return outputs_.run_and_report(suite.plans, baseline_judge(suite, baseline_folder(suite, baselines_), strict_));
  }

 private:
  std::string suite_, baselines_;
  bool strict_ = false;
  SettingOptions settings_;
  OutputOptions outputs_;
};

}  // namespace

Subcommand& run_suite_command() {
  static RunSuite command;
  return command;
}

}  // namespace pipediff
