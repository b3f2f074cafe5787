#include "cli/run_options.h"
#include "run/suite.h"

namespace pipediff {
namespace {

class RunSuite : public Subcommand {
 public:
  std::vector<Argument> arguments() override {
    std::vector<Argument> arguments{
        {"SUITE", "", "A TOML file of comparisons; options here override its settings", store_in(suite_), true}};
    settings_.declare(arguments);
    outputs_.declare(arguments);
    return arguments;
  }

  int run() override {
    return outputs_.run_and_report(read_suite(suite_, [&](Settings& settings) { settings_.apply_to(settings); }));
  }

 private:
  std::string suite_;
  SettingOptions settings_;
  OutputOptions outputs_;
};

}  // namespace

Subcommand& run_suite_command() {
  static RunSuite command;
  return command;
}

}  // namespace pipediff
