#include "compare/profiles.h"

#include <algorithm>

#include "compare/only_in_first.h"
#include "model/error.h"

namespace pipediff {

void compare_programs(const Observation& baseline, const Observation& candidate, ModuleResult& module) {
  if (baseline.program && candidate.program) {
    ProgramResult& program = module.program.emplace();
    if (baseline.program->text_bytes && candidate.program->text_bytes)
      program.linked_text_bytes = {*baseline.program->text_bytes, *candidate.program->text_bytes};
    program.imports = {only_in_first(baseline.program->imports, candidate.program->imports),
                       only_in_first(candidate.program->imports, baseline.program->imports)};
  }
  std::vector<ProfileResult> profiles;
  const auto add = [&](Side side, const Observation& own, const Observation& other) {
    if (own.profile)
      profiles.push_back(
          {side, *own.profile, only_in_first(own.ir.promotions, other.ir.promotions), own.ir.unweighted_promotions});
  };
  add(Side::baseline, baseline, candidate);
  add(Side::candidate, candidate, baseline);
  if (!profiles.empty()) module.profiles = std::move(profiles);
}

void check_profiles_match(const Comparison& comparison) {
  std::map<Side, int64_t> matched;
  for (const ModuleResult& module : comparison.modules)
    for (const ProfileResult& profile : module.profiles.value_or(std::vector<ProfileResult>()))
      matched[profile.side] += profile.use.matched;
  for (const auto& [side, functions] : matched)
    if (functions == 0)
      throw Error(
          "the profile of '{}' matches no function; make it from these sources at the same level. For a sample "
          "profile, IR needs line "
          "numbers and the attribute \"use-sample-profile\"",
          side == Side::baseline ? comparison.baseline : comparison.candidate);
}

std::optional<Finding> wrong_weights_finding(const std::vector<ModuleResult>& modules) {
  Finding finding{"pgo-instr-use", "weights that the training run contradicts"};
  for (const ModuleResult& module : modules) {
    // Where both sides are trained, the candidate's is the last.
    if (!module.profiles || module.profiles->back().use.wrong_weights.empty()) continue;
    const std::vector<WrongWeights>& wrong = module.profiles->back().use.wrong_weights;
    finding.functions += std::ssize(wrong);
    if (finding.modules++ > 0) continue;
    finding.example_module = module.name;
    finding.example_function = wrong.front().function;
  }
  return finding.modules > 0 ? std::optional(finding) : std::nullopt;
}

}  // namespace pipediff
