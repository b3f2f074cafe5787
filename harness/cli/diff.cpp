#include <future>

#include "cli/console.h"
#include "cli/run_options.h"
#include "compare/outputs.h"
#include "report/diff_view.h"
#include "run/differences.h"
#include "run/front_end.h"

namespace pipediff {
namespace {

class Diff : public Subcommand {
 public:
  std::vector<Argument> arguments() override {
    std::vector<Argument> arguments{
        {"A", "", "A .ll or .bc file", store_in(files_.baseline), true},
        {"B", "", "Another", store_in(files_.candidate), true},
        {"--llvm", "LLVM", "The release or folder of the LLVM that reads them", store_in(llvm_)}};
    settings_.declare(arguments, {"ignore"});
    return arguments;
  }

  int run() override {
    const Ignored ignored = settings_.settings().run.ignored;
    Pair<ModuleInput> inputs{read_ir_file(files_.baseline), read_ir_file(files_.candidate)};
    Lane lane;
    lane.server({.llvm = llvm_});  // In this thread, since it would die with another.
    const auto inspect = [&](ModuleInput input) {
      Inspection inspection(lane, llvm_, std::move(input), ignored);
      IrObservation observation = inspection.observation();
      return std::pair(std::move(inspection), std::move(observation));
    };
    auto meanwhile = std::async(std::launch::async, inspect, std::move(inputs.candidate));
    auto [baseline, before] = inspect(std::move(inputs.baseline));
    auto [candidate, after] = meanwhile.get();
    ModuleResult module = compare_observations({std::move(before)}, {std::move(after)});
    add_ir_diffs(module, baseline, candidate);
    print(module_view(module, output_screen()));
    return module.status == Status::same ? 0 : 1;
  }

 private:
  Pair<std::string> files_;
  std::string llvm_;
  SettingOptions settings_;
};

}  // namespace

Subcommand& diff_command() {
  static Diff command;
  return command;
}

}  // namespace pipediff
