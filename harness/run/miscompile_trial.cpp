#include "run/miscompile_trial.h"

#include <algorithm>

#include "run/module_job.h"
#include "run/program_build.h"

namespace pipediff {
namespace {

// Many trials never end, so each gets only a little longer than the whole program took.
constexpr double least_seconds = 0.5;
constexpr double tolerated_slowdown = 10;

// Addresses change from run to run, and with them most of what an uninitialised read gives.
constexpr int repetitions = 3;

}  // namespace

MiscompileTrial::MiscompileTrial(Lane& lane, const Pair<Variant>& variants, const RunSettings& settings,
                                 const Symptom& symptom, const ModuleInput& input, const Program& program)
    : lane_(lane),
      program_(program),
      build_limits_(limits_of(settings)),
      unoptimised_{.text = "O0", .pipeline = "default<O0>", .llvm = variants.baseline.llvm},
      wrong_(symptom.side == Side::baseline ? variants.baseline : variants.candidate) {
  const auto whole = std::make_shared<const ModuleInput>(input);
  const ProgramRunner runner(program_, build_limits_);
  const auto run = [&](const Variant& variant) {
    const std::optional<std::string> executable = build(variant, whole);
    return executable ? std::optional(runner.test(*executable)) : std::nullopt;
  };
  const std::optional<Completed> right = run(unoptimised_);
  const std::optional<Completed> wrong = run(wrong_);
  if (!right || !wrong || behave_alike(*right, *wrong))
    throw Error(
        "as one module, '{}' is not miscompiled; mark the functions that its modules share noinline, and try again",
        input.name);
  right_ending_ = right->ending();
  wrong_ending_ = wrong->ending();
  runner_.emplace(program_,
                  Limits{std::min(build_limits_.seconds, least_seconds + tolerated_slowdown * right->cpu_seconds),
                         build_limits_.bytes});

  if (symptom.stage == Stage::ir && symptom.pass != "codegen")
    witnesses_.push_back(parse_variant("+drop=" + symptom.pass, &wrong_));
  if (symptom.side != Side::both)
    witnesses_.push_back(symptom.side == Side::baseline ? variants.candidate : variants.baseline);
  std::erase_if(witnesses_, [&](const Variant& witness) {
    const std::optional<Completed> actual = run(witness);
    return !actual || !behave_alike(*right, *actual);
  });
  if (witnesses_.empty())
    throw Error(
        "both sides of '{}' are wrong, even without {}, so a reduction could not tell the miscompile from undefined "
        "behaviour; choose a baseline that is right",
        input.name, symptom.pass);
}

std::optional<std::string> MiscompileTrial::build(const Variant& variant, const Input& input) const {
  SideResult built =
      std::move(build_programs(lane_, program_, {{&variant, {input}}}, {.limits = build_limits_})[0].result);
  return built.failure ? std::nullopt : std::optional(std::move(built.artifacts.object));
}

bool MiscompileTrial::shows(ModuleInput input) const {
  const ProgramRunner& runner = runner_.value();
  const auto trial = std::make_shared<const ModuleInput>(std::move(input));
  const std::optional<std::string> unoptimised = build(unoptimised_, trial);
  if (!unoptimised) return false;
  const Completed expected = runner.test(*unoptimised);
  if (expected.ending() != right_ending_) return false;

  const std::optional<std::string> wrong = build(wrong_, trial);
  if (!wrong) return false;
  const Completed actual = runner.test(*wrong);
  if (actual.ending() != wrong_ending_ || behave_alike(expected, actual)) return false;

  const auto agrees = [&](const Variant& witness) {
    const std::optional<std::string> executable = build(witness, trial);
    return executable && repeats(runner, *executable, expected, repetitions);
  };
  return repeats(runner, *unoptimised, expected, repetitions) &&
         (actual.stop != Completed::Stop::by_itself || repeats(runner, *wrong, actual, repetitions)) &&
         std::ranges::all_of(witnesses_, agrees);
}

}  // namespace pipediff
