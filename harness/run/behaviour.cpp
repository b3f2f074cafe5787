#include "run/behaviour.h"

#include "run/module_job.h"

namespace pipediff {

BehaviourCheck::BehaviourCheck(Subject& subject, const Variant& like, const RunSettings& settings)
    : subject_(subject),
      settings_(settings),
      runner_(*subject.program(), limits_of(settings)),
      unoptimised_(subject.build_unoptimised(like, limits_of(settings))) {
  if (!unoptimised_.failure) expected_ = runner_.test(unoptimised_.artifacts.object);
}

void BehaviourCheck::check(ModuleResult& module, Pair<const Variant*> variants, Pair<const std::string*> executables) {
  const auto fail = [&](Status status, Failure failure) {
    module.status = status;
    module.failure = std::move(failure);
  };
  if (unoptimised_.failure)
    return fail(Status::unreadable,
                {.message = "the unoptimised program cannot be built: " + unoptimised_.failure->details.message});
  if (expected_.stop != Completed::Stop::by_itself)
    return fail(expected_.stop == Completed::Stop::out_of_time ? Status::hang : Status::out_of_memory,
                {.message = fmt::format("the unoptimised program itself runs {}, so no build of it can be judged",
                                        expected_.ending())});
  module.program.value().executed = true;
  if (auto found = judge_behaviour(runner_, unoptimised_.artifacts.object, expected_, executables)) {
    if (found->status == Status::miscompile && settings_.blame)
      bisect(*(found->failure.side == Side::baseline ? variants.baseline : variants.candidate), found->failure);
    return fail(found->status, std::move(found->failure));
  }
  if (settings_.measure != Measure::none)
    module.program->run_time = time_executables(runner_, executables, settings_.runs.value_or(default_rounds));
}

// Finds the number of optional passes after which the program is first wrong.
void BehaviourCheck::bisect(const Variant& variant, Failure& failure) {
  const auto build = [&](uint32_t passes) {
    return subject_.run({&variant}, {.limits = limits_of(settings_), .pass_limit = passes})[0].result;
  };
  const auto is_wrong = [&](const SideResult& built) {
    return !built.failure && !behave_alike(expected_, runner_.test(built.artifacts.object));
  };
  if (is_wrong(build(0))) {
    failure.pass = "codegen";
    return;
  }
  Bisection wrong = build(UINT32_MAX).bisection;
  for (uint32_t right = 0, upper = wrong.passes_run; upper - right > 1;) {
    const uint32_t middle = right + (upper - right) / 2;
    if (const SideResult built = build(middle); is_wrong(built)) {
      upper = middle;
      wrong = built.bisection;
    } else {
      right = middle;
    }
  }
  failure.pass = wrong.last.pass;
  failure.position = wrong.last.position;
  if (!wrong.last.function.empty()) failure.function = wrong.last.function;
}

}  // namespace pipediff
