#include "cli/console.h"
#include "cli/run_options.h"
#include "report/text.h"
#include "run/module_job.h"
#include "run/workspace.h"

namespace pipediff {
namespace {

class Emit : public Subcommand {
 public:
  std::vector<Argument> arguments() override {
    std::vector<Argument> arguments{
        {"VARIANT", "", "A pipeline and its modifiers", store_in(variant_), true},
        {"INPUT", "", "A .ll, .bc, C or C++ file, a corpus with --module, or the files of a --program",
         append_to(inputs_), true, true},
        {"-o,--output", "FILE", "Instead of standard output; with --codegen, a .o file gets an object",
         store_in(output_)}};
    settings_.declare(arguments,
                      {"codegen", "program", "link-flag", "argument", "module", "timeout", "memory", "no-cache"});
    return arguments;
  }

  int run() override {
    int status = 0;
    run_on_lanes(1, 0, false, [&](Lane& lane, size_t) { status = emit(lane); });
    return status;
  }

 private:
  int emit(Lane& lane) const {
    const Variant variant = parse_variant(variant_);
    const RunSettings settings = settings_.settings().run;
    const CorpusEntry entry = single_entry(inputs_, settings);
    if (output_ != "-") check_writable(output_);

    const Workspace workspace({variant}, settings);
    Subject subject(lane, entry, workspace.front_end());
    subject.prepare_for({variant});
    const bool links = settings.codegen && subject.program() != nullptr;
    if (links && output_ == "-") throw Error("with --codegen a program is linked; name its file with -o");
    const CodeFormat code = !settings.codegen || links ? CodeFormat::none
                            : output_.ends_with(".o")  ? CodeFormat::object
                                                       : CodeFormat::assembly;
    const RaceSettings race{
        .outputs = {.ir_text = !settings.codegen, .code = code}, .limits = limits_of(settings), .keep_stderr = true};
    const SideResult result = subject.run({&variant}, race)[0].result;
    if (const auto& failure = result.failure) {
      if (failure->status == Status::unreadable)
        throw Error("cannot read '{}': {}", entry.name, failure->details.message);
      fmt::print(stderr, "pipediff: {}\n",
                 printable(fmt::format("{}: {}{}: {}", entry.name, name_of(failure->status),
                                       place_text(failure->details), failure->details.message),
                           true));
      return 1;
    }
    const std::string& text = links              ? result.artifacts.object
                              : settings.codegen ? result.artifacts.machine_code
                                                 : result.artifacts.ir_text;
    if (output_ == "-")
      print(text);
    else
      write_file(output_, text);
    if (links && fs::is_regular_file(output_)) fs::permissions(output_, fs::perms::owner_exec, fs::perm_options::add);
    return 0;
  }

  std::vector<std::string> inputs_;
  std::string variant_, output_ = "-";
  SettingOptions settings_;
};

}  // namespace

Subcommand& emit_command() {
  static Emit command;
  return command;
}

}  // namespace pipediff
