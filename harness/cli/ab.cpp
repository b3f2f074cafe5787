#include "cli/run_options.h"

namespace pipediff {
namespace {

class Ab : public Subcommand {
 public:
  std::vector<Argument> arguments() override {
    std::vector<Argument> arguments{{"INPUT", "", "A .ll, .bc, C or C++ file, a folder of them, or a corpus manifest",
                                     append_to(inputs_), true, true}};
    variants_.declare(arguments, true);
    settings_.declare(arguments);
    outputs_.declare(arguments);
    return arguments;
  }

  int run() override { return outputs_.run_and_report(variants_.plans(inputs_, settings_.settings())); }

 private:
  std::vector<std::string> inputs_;
  VariantOptions variants_;
  SettingOptions settings_;
  OutputOptions outputs_;
};

}  // namespace

Subcommand& ab_command() {
  static Ab command;
  return command;
}

}  // namespace pipediff
