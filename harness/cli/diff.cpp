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
    Lane lane;
    Inspection baseline(lane, llvm_, read_ir_file(files_.baseline), ignored);
    Inspection candidate(lane, llvm_, read_ir_file(files_.candidate), ignored);
    ModuleResult module = compare_observations({baseline.observation()}, {candidate.observation()});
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
