#include "run/training.h"

#include "run/execution.h"

namespace pipediff {

bool needs_training(const Variant& variant) {
  return (variant.pgo == Pgo::use || variant.pgo == Pgo::sample_use) && variant.profile.empty();
}

Training::Training(Lane& lane, const Program& program, const ProgramEntrant& entrant, Limits limits)
    : variant_(*entrant.variant), modules_(entrant.modules) {
  if (variant_.pgo == Pgo::use)
    make_instrumentation_profile(lane, program, limits);
  else
    make_sample_profile(lane, program, limits);
}

void Training::train(Lane& lane, Program program, const ProgramEntrant& instrumented, Limits limits) const {
  program.instrumented = true;
  const SideResult built = build_programs(lane, program, {instrumented}, {.limits = limits})[0].result;
  if (const auto& failure = built.failure)
    throw Error(
        "the instrumented program cannot be built{}: {}",
        failure->details.pass ? fmt::format(" ({} in {})", name_of(failure->status), *failure->details.pass) : "",
        failure->details.message);
  const fs::path raw = scratch_.path() / "raw";
  const Completed run =
      ProgramRunner(program, limits)
          .run(built.artifacts.object, program.train_arguments, {{"LLVM_PROFILE_FILE", raw / "%m.profraw"}});
  if (!run.succeeded())
    throw Error("the training run fails ({}){}{:.300}; check the program's `train` arguments", run.ending(),
                run.errors.empty() ? "" : ": ", run.errors);
  const Completed merge =
      run_command({{find_toolchain(variant_.llvm).tool("llvm-profdata"), "merge", raw, "-o", merged_profile()}});
  if (!merge.succeeded())
    throw Error("the training run left no usable profile; it must end through exit or main: {:.300}", merge.errors);
}

// The same run also counts branches in our own way, for checking the weights that LLVM derives.
void Training::make_instrumentation_profile(Lane& lane, const Program& program, Limits limits) {
  Variant instrumenting = variant_;
  instrumenting.pgo = Pgo::generate;
  // Edits of passes that only a profile brings in have nothing to act on yet. The others stay, since they shape the
  // code that the profile must match.
  std::erase_if(instrumenting.edits,
                [](const Edit& edit) { return edit.anchor.pass.starts_with("pgo-") || edit.anchor.pass == "chr"; });
  const auto counts_file = [&](size_t module) { return scratch_.path() / fmt::format("{}.counts", module); };
  ProgramEntrant instrumented{&instrumenting};
  for (size_t i = 0; i < modules_.size(); ++i) {
    ModuleInput module = *modules_[i];
    module.count_branches_into = counts_file(i);
    instrumented.modules.push_back(std::make_shared<const ModuleInput>(std::move(module)));
  }
  train(lane, program, instrumented, limits);
  variant_.profile = merged_profile();
  for (size_t i = 0; i < modules_.size(); ++i) {
    ModuleInput module = *modules_[i];
    if (fs::exists(counts_file(i))) module.branch_counts = read_file(counts_file(i));
    modules_[i] = std::make_shared<const ModuleInput>(std::move(module));
  }
}

// Counters go in before any inlining, so that each belongs to one line of one function.
void Training::make_sample_profile(Lane& lane, const Program& program, Limits limits) {
  const Variant instrumenting{
      .text = variant_.text, .pipeline = "pgo-instr-gen,instrprof,default<O1>", .llvm = variant_.llvm};
  train(lane, program, {&instrumenting, modules_}, limits);
  const Variant annotating{
      .text = variant_.text,
      .pipeline = variant_.probes ? "pseudo-probe,pgo-instr-use" : "function(add-discriminators),pgo-instr-use",
      .flags = {"-pgo-test-profile-file=" + merged_profile().string()},
      .llvm = variant_.llvm};
  // A function that several modules define has one set of counters, and must be listed once.
  std::map<std::string, std::string> functions;
  for (const auto& module : modules_) {
    const Worker worker = lane.server(annotating).process->fork();
    const Loaded loaded = worker->call<Loaded>(Load{*module, {annotating}});
    worker->call<Finished>(Run{.end_step = static_cast<uint32_t>(loaded.pipelines[0].steps.size())});
    functions.merge(worker->call<Listings>(DeriveSamples{merged_profile()}));
  }
  lane.retire(annotating);
  std::string text;
  for (const auto& [name, samples] : functions) text += samples;
  if (text.empty())
    throw Error(
        "a sample profile needs line numbers; give sources, or IR made with -gline-tables-only "
        "-fprofile-sample-use=/dev/null");
  variant_.profile = scratch_.path() / "training.prof";
  write_file(variant_.profile, text, Durability::disposable);
}

}  // namespace pipediff
