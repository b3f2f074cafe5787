#include "run/symptom.h"

#include <algorithm>

#include "compare/outputs.h"
#include "run/diagnosis.h"
#include "run/module_job.h"

namespace pipediff {
namespace {

// Long enough to time in one round, and short enough to try a thousand times.
constexpr double slow_pass_seconds = 0.025;

double seconds_in(const SideResult& side, const std::string& pass) {
  int64_t amount = 0;
  for (const Costs* costs : {&side.once, &side.rounds.at(0)})
    for (const PassCost& cost : costs->passes)
      if ((cost.analysis.empty() ? side.passes[cost.position].name : cost.analysis) == pass) amount += cost.amount;
  return 1e-9 * static_cast<double>(amount);
}

std::optional<std::string> still_differs(const Finisher& baseline, const Finisher& candidate, const Symptom& symptom) {
  std::vector<FunctionResult> functions = compare_sides(baseline.result, candidate.result).functions;
  std::erase_if(functions, [&](const FunctionResult& function) { return function.stage != symptom.stage; });
  // A local function may be gone on both sides, and have left its difference in its callers.
  if (baseline.result.observation.ir.functions.contains(symptom.function) &&
      candidate.result.observation.ir.functions.contains(symptom.function))
    std::erase_if(functions, [&](const FunctionResult& function) { return function.name != symptom.function; });
  if (functions.empty()) return std::nullopt;
  assign_blame(functions, trace_of(baseline), trace_of(candidate));
  for (const FunctionResult& function : functions)
    if (const auto& blame = function.blame; blame && function.first_pass == symptom.pass &&
                                            blame->origin == symptom.function &&
                                            blame->change == symptom.change.value_or(blame->change))
      return function.name;
  return std::nullopt;
}

}  // namespace

Symptom symptom_of(const FunctionResult& function) {
  if (!function.blame || !function.first_pass)
    throw Error("no pass is to blame for '{}', since its input already differs; choose another with -f", function.name);
  const Blame& blame = *function.blame;
  return {.stage = blame.position.starts_with("codegen/") ? Stage::codegen : Stage::ir,
          .pass = *function.first_pass,
          .function = blame.origin,
          .change = blame.change};
}

std::optional<Symptom> symptom_of_failure(const ModuleResult& module) {
  if (!module.failure || module.status == Status::unreadable || module.status == Status::nondeterministic)
    return std::nullopt;
  const Failure& failure = *module.failure;
  return Symptom{module.status, failure.side,
                 failure.position.value_or("").starts_with("codegen/") ? Stage::codegen : Stage::ir,
                 failure.pass.value_or(""), failure.function.value_or("")};
}

Symptom symptom_of_slowness(const CostReport& costs) {
  const CostRow& pass =
      *std::ranges::max_element(costs.passes, {}, [](const CostRow& row) { return row.candidate - row.baseline; });
  if (pass.candidate < 2 * pass.baseline || pass.candidate < 0.002)
    throw Error(
        "no pass takes 2 ms and twice as long in the candidate (the nearest is {}), so there is no slowness to reduce",
        pass.name);
  return {.status = Status::same, .pass = pass.name, .seconds = std::min(slow_pass_seconds, pass.candidate / 2)};
}

std::string describe(const Symptom& symptom) {
  if (symptom.status == Status::same) return fmt::format("{} is slow in the candidate.", symptom.pass);
  if (symptom.status == Status::differs)
    return fmt::format("The sides differ from {} on{}.", symptom.pass,
                       symptom.change ? ", where the candidate has " + *symptom.change : "");
  return fmt::format("Result of {}: {}{}.", symptom.side == Side::both ? "both sides" : "the " + name_of(symptom.side),
                     name_of(symptom.status), symptom.pass.empty() ? "" : ", in " + symptom.pass);
}

std::optional<std::string> shows_symptom(Lane& lane, const Pair<Variant>& variants, const RunSettings& settings,
                                         const Symptom& symptom, ModuleInput input, Pair<Worker>* reused) {
  const bool is_slow = symptom.status == Status::same;
  const bool generates_code = symptom.stage == Stage::codegen || (is_slow && settings.codegen);
  const auto shared = std::make_shared<const ModuleInput>(std::move(input));
  std::vector<Entrant> entrants{{&variants.baseline, shared}, {&variants.candidate, shared}};
  if (reused != nullptr) {
    entrants[0].reused = &reused->baseline;
    entrants[1].reused = &reused->candidate;
  }
  // The pass of a failure matters only where a failure is sought.
  const std::vector<Finisher> sides = (is_failure(symptom.status) ? race_and_diagnose : race)(
      lane, entrants,
      {.outputs = {.observation = true, .code = generates_code ? CodeFormat::listing : CodeFormat::none},
       .ignored = settings.ignored,
       .limits = limits_of(settings),
       .counter = is_slow ? Counter::cpu_time : Counter::none,
       .trace = symptom.status == Status::differs,
       .finds_function = false});
  const SideResult& baseline = sides[0].result;
  const SideResult& candidate = sides[1].result;
  const auto function_if = [&](bool shows) { return shows ? std::optional(symptom.function) : std::nullopt; };
  if (is_failure(symptom.status)) {
    const ModuleResult module = compare_sides(baseline, candidate);
    return function_if(module.status == symptom.status && module.failure && module.failure->side == symptom.side &&
                       module.failure->pass.value_or("") == symptom.pass);
  }
  if (baseline.failure || candidate.failure) {
    if (reused != nullptr) *reused = {};
    return std::nullopt;
  }
  if (!is_slow) return still_differs(sides[0], sides[1], symptom);
  return function_if(seconds_in(candidate, symptom.pass) >=
                     std::max(symptom.seconds, 2 * seconds_in(baseline, symptom.pass)));
}

}  // namespace pipediff
