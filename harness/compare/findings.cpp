#include "compare/findings.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "compare/profiles.h"

namespace pipediff {
namespace {

struct Group {
  Finding finding;
  const ModuleResult* last_module = nullptr;
  std::pair<bool, int64_t> example_rank{true, INT64_MAX};
};

template <class Number>
Number change_of(const std::optional<Pair<Number>>& counts) {
  return counts ? counts->candidate - counts->baseline : 0;
}

// Machine code has no weights, so there each instruction counts once.
double cost_of(const Finding& finding) {
  return finding.stage == Stage::ir ? finding.weighted_cost_change : static_cast<double>(finding.instructions_change);
}

}  // namespace

std::vector<Finding> group_findings(const std::vector<ModuleResult>& modules) {
  std::map<std::tuple<std::string, std::string, Stage>, Group> groups;
  for (const ModuleResult& module : modules) {
    for (const FunctionResult& function : module.functions) {
      if (!function.first_pass || !function.blame) continue;
      const Blame& blame = *function.blame;
      const Stage stage = blame.position.starts_with("codegen/") ? Stage::codegen : Stage::ir;
      Group& group = groups
                         .try_emplace({*function.first_pass, blame.change, stage},
                                      Group{{*function.first_pass, blame.change, stage}})
                         .first->second;
      Finding& finding = group.finding;
      ++finding.functions;
      if (std::exchange(group.last_module, &module) != &module) ++finding.modules;
      finding.weighted_cost_change += change_of(function.counts.weighted_cost);
      finding.instructions_change += change_of(stage == Stage::ir ? function.counts.ir : function.counts.machine);
      if (const std::pair rank(!blame.via.empty(), blame.size); rank < group.example_rank) {
        group.example_rank = rank;
        finding.example_module = module.name;
        finding.example_function = function.name;
      }
    }
  }
  std::vector<Finding> findings;
  findings.reserve(groups.size() + 1);
  for (auto& [cause, group] : groups) findings.push_back(std::move(group.finding));
  std::ranges::stable_sort(findings, std::greater(), [](const Finding& finding) {
    return std::pair(std::abs(cost_of(finding)), finding.functions);
  });
  if (const auto wrong = wrong_weights_finding(modules)) findings.insert(findings.begin(), *wrong);
  return findings;
}

}  // namespace pipediff
