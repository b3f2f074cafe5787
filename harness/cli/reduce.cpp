#include <algorithm>
#include <charconv>

#include "cli/console.h"
#include "cli/run_options.h"
#include "report/lit_execution.h"
#include "report/lit_test.h"
#include "report/text.h"
#include "run/module_cuts.h"
#include "run/reduction.h"
#include "run/stock_commands.h"
#include "run/subject.h"
#include "run/workspace.h"

namespace pipediff {
namespace {

constexpr std::string_view only_miscompiles_of_lto =
    "with lto=, reduce takes only a miscompile that --execute finds; else use the pipeline 'lto-pre-link<O2>,lto<O2>'";

struct Task {
  const ModuleResult* module = nullptr;
  Symptom symptom;
  fs::path file;
};

std::string file_name(std::string words) {
  std::ranges::replace_if(words, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '-');
  return words + ".ll";
}

class Reduce : public Subcommand {
 public:
  std::vector<Argument> arguments() override {
    std::vector<Argument> arguments{
        {"INPUT", "", "As for ab", append_to(inputs_), true, true},
        {"-o,--output", "FILE", "The small module; its lit test goes beside it. With --findings, a folder",
         store_in(output_), true},
        {"-f,--function", "FUNCTION", "Whose difference to keep (the example of the top finding)", store_in(function_)},
        {"--slow", "", "Keep the slowness of the pass whose time grows most", switch_on(slow_)},
        {"--findings", "", "Reduce the example of every finding, and every failure", switch_on(every_finding_)},
        {"--seconds", "SECONDS", "When to stop each reduction and keep the best so far (300)", store_in(seconds_)}};
    variants_.declare(arguments, true);
    settings_.declare(arguments, {"codegen", "execute", "program", "link-flag", "argument", "ignore", "module",
                                  "timeout", "memory", "jobs", "no-cache"});
    return arguments;
  }

  int run() override {
    double seconds = 0;
    if (std::from_chars(seconds_.data(), seconds_.data() + seconds_.size(), seconds).ec != std::errc() ||
        !(seconds > 0 && seconds < 1e7))
      throw Error("--seconds: '{}' is not a positive number", seconds_);
    if (every_finding_ && (slow_ || !function_.empty()))
      throw Error("--findings reduces everything; leave out --slow and -f");
    Settings settings = settings_.settings();
    settings.run.blame = !slow_;
    settings.run.measure = slow_ ? Measure::time : Measure::none;
    settings.run.runs = 1;
    const std::vector<ComparisonPlan> plans = variants_.plans(inputs_, settings);
    if (plans.size() > 1) throw Error("reduce takes one candidate");
    const Pair<Variant>& variants = plans[0].variants;
    const bool links = variants.baseline.lto != Lto::none || variants.candidate.lto != Lto::none;
    if (needs_training(variants.baseline) || needs_training(variants.candidate))
      throw Error("reduce cannot train again for each trial; give a profile file");
    if (links && !settings.run.execute) throw Error("{}", only_miscompiles_of_lto);
    check_writable(every_finding_ ? fs::path(output_) / "finding.ll" : fs::path(output_));
    for (const std::string& input : inputs_)
      if (std::error_code missing; !every_finding_ && fs::equivalent(input, output_, missing))
        throw Error("-o names the input '{}'; choose another file", input);

    const Comparison comparison = run_with_progress(plans).report.comparisons[0];
    const std::vector<Task> tasks = choose_tasks(comparison);
    const std::vector<CorpusEntry> entries = corpus_for(inputs_, settings.run);
    const Workspace workspace({variants.baseline, variants.candidate}, settings.run);
    std::vector<std::string> summaries(tasks.size());
    run_on_lanes(tasks.size(), settings.run.jobs, false, [&](Lane& lane, size_t index) {
      const Task& task = tasks[index];
      const CorpusEntry& entry = *std::ranges::find(entries, task.module->name, &CorpusEntry::name);
      try {
        if (task.symptom.status != Status::miscompile && links) throw Error("{}", only_miscompiles_of_lto);
        if (task.symptom.status != Status::miscompile && entry.files.size() > 1)
          throw Error("'{}' is a program, of which reduce takes only a miscompile; give one of its modules",
                      entry.name);
        Subject subject(lane, entry, workspace.front_end());
        const auto& modules = subject.modules(
            task.symptom.status == Status::miscompile && task.symptom.side == Side::baseline ? variants.baseline
                                                                                             : variants.candidate);
        const ModuleInput input =
            modules.size() == 1
                ? *modules[0]
                : ModuleInput{entry.name,
                              join_modules(oldest_toolchain({variants.baseline, variants.candidate}), modules)};
        Pair<Variant> tried = variants;
        if (entry.program && task.symptom.status != Status::miscompile)
          tried = {as_in_program(lane, variants.baseline, input), as_in_program(lane, variants.candidate, input)};
        summaries[index] =
            save(reduce(lane, tried, settings.run, task.symptom, input, entry.program.value_or(Program()), seconds),
                 task.file);
      } catch (const Error& error) {
        if (!every_finding_) throw;
        summaries[index] = fmt::format("{}: not reduced: {}\n", task.file.string(), error.what());
      }
    });
    for (const std::string& summary : summaries) print(printable(summary, true));
    return 0;
  }

 private:
  std::vector<Task> choose_tasks(const Comparison& comparison) const {
    const auto module_named = [&](const std::string& name) {
      return &*std::ranges::find(comparison.modules, name, &ModuleResult::name);
    };
    std::vector<Task> tasks;
    std::vector<std::string> differing;
    for (const ModuleResult& module : comparison.modules) {
      if (module.status == Status::unreadable)
        throw Error("cannot read '{}': {}", module.name, module.failure.value().message);
      if (const auto symptom = symptom_of_failure(module); symptom && function_.empty() && !slow_)
        tasks.push_back({&module, *symptom,
                         file_name(fmt::format("{} {} {}", name_of(module.status), symptom->pass, module.name))});
      for (const FunctionResult& function : module.functions) {
        differing.push_back(function.name);
        if (function.name == function_ && !slow_) tasks.push_back({&module, symptom_of(function)});
      }
    }
    if (slow_ && comparison.time)
      tasks.push_back({module_named(comparison.time->modules[0].name), symptom_of_slowness(*comparison.time)});
    for (const Finding& finding : function_.empty() ? comparison.findings : std::vector<Finding>()) {
      const ModuleResult* module = module_named(finding.example_module);
      tasks.push_back(
          {module, symptom_of(*std::ranges::find(module->functions, finding.example_function, &FunctionResult::name)),
           file_name(finding.pass + " " + finding.change)});
    }
    if (tasks.empty() && !function_.empty() && !differing.empty())
      throw Error("'{}' does not differ; the nearest function that does is '{}'", function_,
                  nearest_name(function_, differing));
    if (tasks.empty())
      throw Error(
          "there is nothing to reduce: no pass fails or makes a function differ; --codegen compares machine code, "
          "--execute behaviour, and --slow time");
    if (!every_finding_) tasks.resize(1);
    for (Task& task : tasks) task.file = every_finding_ ? output_ / task.file : fs::path(output_);
    return tasks;
  }

  static std::string save(const Reproducer& reproducer, const fs::path& file) {
    const fs::path test = fs::path(file).replace_extension(".test.ll");
    write_file(file, reproducer.module);
    write_file(test, reproducer.status == Status::miscompile ? executing_lit_test(reproducer) : lit_test(reproducer));
    return fmt::format("{}: {} of {}{}. {}\n  baseline:  {}\n  candidate: {}\n  lit test:  {}\n", file.string(),
                       grouped(reproducer.instructions), counted(reproducer.instructions_before, "instruction"),
                       reproducer.out_of_time ? ", when --seconds ran out" : "", reproducer.description,
                       chain_text(reproducer.commands.baseline, file), chain_text(reproducer.commands.candidate, file),
                       test.string());
  }

  std::vector<std::string> inputs_;
  std::string output_, function_, seconds_ = "300";
  bool slow_ = false;
  bool every_finding_ = false;
  VariantOptions variants_;
  SettingOptions settings_;
};

}  // namespace

Subcommand& reduce_command() {
  static Reduce command;
  return command;
}

}  // namespace pipediff
