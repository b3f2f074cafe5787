#include "cli/command.h"
#include "cli/console.h"
#include "compare/pipeline_alignment.h"
#include "report/diff_view.h"
#include "run/inspect.h"

namespace pipediff {
namespace {

class ListPipeline : public Subcommand {
 public:
  std::vector<Argument> arguments() override {
    return {{"VARIANT", "", "A pipeline and its modifiers", store_in(first_), true},
            {"OTHER", "", "A second variant; with a leading + it extends the first", store_in(second_)}};
  }

  int run() override {
    const Variant first = parse_variant(first_);
    Lane lane;
    const PassList passes = passes_of(lane, first);
    const PassList others = second_.empty() ? passes : passes_of(lane, parse_variant(second_, &first));
    print(pipeline_view(pipeline_rows(passes, others), !second_.empty(), output_screen()));
    return 0;
  }

 private:
  std::string first_, second_;
};

}  // namespace

Subcommand& pipeline_command() {
  static ListPipeline command;
  return command;
}

}  // namespace pipediff
