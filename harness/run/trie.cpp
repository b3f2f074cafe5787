#include "run/trie.h"

#include <algorithm>
#include <numeric>

namespace pipediff {
namespace {

Segment segment_from(const std::vector<StepKeys>& keys, std::vector<uint32_t> variants, uint32_t first_step) {
  Segment segment{std::move(variants), first_step, first_step};
  for (;; ++segment.end_step) {
    const auto next_key = [&](uint32_t variant) {
      const StepKeys& own = keys[variant];
      const bool ended = segment.end_step == own.steps.size();
      return std::pair(ended, ended ? own.ending : own.steps[segment.end_step]);
    };
    std::vector<std::vector<uint32_t>> groups;
    for (const uint32_t variant : segment.variants) {
      const auto group =
          std::ranges::find(groups, next_key(variant), [&](const auto& members) { return next_key(members[0]); });
      (group == groups.end() ? groups.emplace_back() : *group).push_back(variant);
    }
    if (groups.size() > 1)
      for (std::vector<uint32_t>& group : groups)
        segment.branches.push_back(segment_from(keys, std::move(group), segment.end_step));
    if (groups.size() > 1 || next_key(segment.variants[0]).first) return segment;
  }
}

}  // namespace

Segment build_trie(const std::vector<StepKeys>& variants) {
  std::vector<uint32_t> all(variants.size());
  std::iota(all.begin(), all.end(), 0);
  return segment_from(variants, std::move(all), 0);
}

}  // namespace pipediff
