#include "model/observation.h"

#include <fmt/core.h>

#include <algorithm>

namespace pipediff {

std::string position_label(const PassEntry& pass) {
  if (pass.phase == Phase::optimise) return fmt::format("{}@{}", pass.name, pass.occurrence);
  return fmt::format("{}/{}@{}", name_of(pass.phase), pass.name, pass.occurrence);
}

void append_costs(Costs& costs, const Costs& later, uint32_t first_position) {
  for (const PassCost& pass : later.passes) costs.passes.emplace_back(pass).position += first_position;
  for (const auto& [name, amount] : later.functions) costs.functions[name] += amount;
  for (const Span& span : later.spans) costs.spans.emplace_back(span).start += costs.total;
  costs.total += later.total;
  costs.peak_bytes = std::max(costs.peak_bytes, later.peak_bytes);
}

void add_profile_use(std::optional<ProfileUse>& total, const ProfileUse& part) {
  if (!total) total.emplace();
  total->functions += part.functions;
  total->matched += part.matched;
  std::ranges::copy(part.wrong_weights, std::back_inserter(total->wrong_weights));
}

}  // namespace pipediff
