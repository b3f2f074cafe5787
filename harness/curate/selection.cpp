#include "curate/selection.h"

#include <algorithm>
#include <ranges>

namespace pipediff {

std::map<size_t, size_t> duplicates_among(const std::vector<Survey>& surveys) {
  std::map<std::string_view, size_t> first;
  std::map<size_t, size_t> duplicates;
  for (size_t i = 0; i < surveys.size(); ++i) {
    if (!surveys[i].problem.empty()) continue;
    if (const auto [known, is_new] = first.try_emplace(surveys[i].digest, i); !is_new) duplicates[i] = known->second;
  }
  return duplicates;
}

// The least cover is NP-hard to find. This takes the module with the most new passes for its cost until there are none.
std::vector<size_t> covering_subset(const std::vector<Survey>& surveys) {
  constexpr int64_t cost_of_any_module = 50;  // Starting on a module takes as long as this many instructions do.
  const auto cost = [&](size_t i) { return surveys[i].facts.instructions + cost_of_any_module; };
  std::vector<int> covers;
  for (const Survey& survey : surveys)
    for (const uint32_t pass : survey.passes) covers.resize(std::max<size_t>(covers.size(), pass + 1));
  const auto passes_covered = [&](size_t i, int times) {
    return std::ranges::count_if(surveys[i].passes, [&](uint32_t pass) { return covers[pass] == times; });
  };
  const auto worth = [&](size_t i) { return static_cast<double>(passes_covered(i, 0)) / static_cast<double>(cost(i)); };

  std::vector<size_t> chosen;
  while (!surveys.empty()) {
    const size_t best = std::ranges::max(std::views::iota(size_t{0}, surveys.size()), {}, worth);
    if (passes_covered(best, 0) == 0) break;
    chosen.push_back(best);
    for (const uint32_t pass : surveys[best].passes) ++covers[pass];
  }
  // Later choices may have made earlier ones needless.
  std::ranges::stable_sort(chosen, std::greater(), cost);
  std::vector<size_t> needed;
  for (const size_t i : chosen) {
    if (passes_covered(i, 1) > 0)
      needed.push_back(i);
    else
      for (const uint32_t pass : surveys[i].passes) --covers[pass];
  }
  std::ranges::sort(needed);
  return needed;
}

}  // namespace pipediff
