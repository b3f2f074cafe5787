#include "compare/input_warnings.h"

#include <set>

namespace pipediff {
namespace {

bool bears_on(InputWarning warning, const Variant& variant) {
  const auto has = [](const std::string& text, std::string_view part) { return text.find(part) != std::string::npos; };
  const bool optimises = optimisation_level(variant) != "O0";
  switch (warning) {
    // The front end itself adds the attribute for O0.
    case InputWarning::optnone: return optimises;
    // A link-time pipeline, a single pass and the code generator are meant for optimised input.
    case InputWarning::optimised:
      return optimises && (has(variant.pipeline, "default<") || has(variant.pipeline, "pre-link<"));
    case InputWarning::probes: return variant.probes || has(variant.pipeline, "pseudo-probe");
  }
  return true;
}

}  // namespace

void add_facts(InputFacts& total, const InputFacts& part) {
  std::apply([&](auto&... sums) { std::apply([&](const auto&... terms) { ((sums += terms), ...); }, part.fields()); },
             total.fields());
}

std::vector<InputWarning> input_warnings(const InputFacts& facts) {
  std::vector<InputWarning> warnings;
  // Even at -O0, initialisers and functions that are always inlined lack the attribute.
  if (2 * facts.optnone_instructions > facts.instructions) warnings.push_back(InputWarning::optnone);
  if (facts.optimised_functions > facts.raw_functions) warnings.push_back(InputWarning::optimised);
  if (facts.probes > 0) warnings.push_back(InputWarning::probes);
  return warnings;
}

std::optional<std::vector<InputWarning>> input_warnings(Pair<InputFacts> facts, Pair<const Variant*> variants) {
  std::set<InputWarning> warnings;
  for (const auto& [own, variant] :
       {std::pair(facts.baseline, variants.baseline), std::pair(facts.candidate, variants.candidate)})
    for (const InputWarning warning : input_warnings(own))
      if (bears_on(warning, *variant)) warnings.insert(warning);
  if (warnings.empty()) return std::nullopt;
  return std::vector(warnings.begin(), warnings.end());
}

}  // namespace pipediff
