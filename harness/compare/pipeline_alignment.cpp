#include "compare/pipeline_alignment.h"

#include <algorithm>
#include <dtl/dtl.hpp>

namespace pipediff {
namespace {

using Slot = Pair<std::optional<uint32_t>>;
using Keys = std::vector<size_t>;

/// A loop adaptor and its implicit passes also go by the first real pass inside, so that they stay with that.
Keys keys_of(const PassList& passes, std::string PassEntry::* spelling) {
  Keys keys(passes.size());
  size_t next_leaf = 0;
  for (size_t i = passes.size(); i-- > 0;) {
    const PassEntry& pass = passes[i];
    const size_t own = std::hash<std::string>()(pass.*spelling) + (pass.phase == Phase::codegen ? 1 : 0);
    if (!pass.implicit && !pass.container) next_leaf = own;
    keys[i] = (pass.container ? pass.name.starts_with("loop") : pass.implicit) ? own * 31 + next_leaf : own;
  }
  return keys;
}

/// A longest common subsequence of two ranges of positions.
std::vector<Slot> match(const Pair<Keys>& keys, const Pair<std::vector<uint32_t>>& positions) {
  const auto select = [](const Keys& all, const std::vector<uint32_t>& wanted) {
    Keys selected;
    for (const uint32_t position : wanted) selected.push_back(all[position]);
    return selected;
  };
  dtl::Diff<size_t> diff(select(keys.baseline, positions.baseline), select(keys.candidate, positions.candidate));
  diff.compose();
  std::vector<Slot> slots;
  auto baseline = positions.baseline.begin();
  auto candidate = positions.candidate.begin();
  for (const auto& [key, edit] : diff.getSes().getSequence()) {
    Slot& slot = slots.emplace_back();
    if (edit.type != dtl::SES_ADD) slot.baseline = *baseline++;
    if (edit.type != dtl::SES_DELETE) slot.candidate = *candidate++;
  }
  return slots;
}

}  // namespace

Alignment align_pipelines(const PassList& baseline, const PassList& candidate) {
  // Real passes are matched first, or else a moved pass with its adaptor would outweigh the passes that it jumped.
  const auto real_passes = [](const PassList& passes) {
    std::vector<uint32_t> positions;
    for (uint32_t i = 0; i < passes.size(); ++i)
      if (!passes[i].container && !passes[i].implicit) positions.push_back(i);
    return positions;
  };
  std::vector<Slot> anchors = match({keys_of(baseline, &PassEntry::text), keys_of(candidate, &PassEntry::text)},
                                    {real_passes(baseline), real_passes(candidate)});
  anchors.push_back({baseline.size(), candidate.size()});

  // Between them, containers match, and so do passes of one name with other parameters.
  const Pair<Keys> names{keys_of(baseline, &PassEntry::name), keys_of(candidate, &PassEntry::name)};
  Alignment alignment;
  Pair<uint32_t> next;
  for (const auto& [left, right] : anchors) {
    if (!left || !right) continue;
    Pair<std::vector<uint32_t>> gap;
    while (next.baseline < *left) gap.baseline.push_back(next.baseline++);
    while (next.candidate < *right) gap.candidate.push_back(next.candidate++);
    if (!gap.baseline.empty() || !gap.candidate.empty())
      std::ranges::copy(match(names, gap), std::back_inserter(alignment.slots));
    alignment.slots.push_back({next.baseline++, next.candidate++});
  }
  alignment.slots.pop_back();
  for (uint32_t i = 0; i < alignment.slots.size(); ++i) {
    if (alignment.slots[i].baseline) alignment.slot_of_position.baseline.push_back(i);
    if (alignment.slots[i].candidate) alignment.slot_of_position.candidate.push_back(i);
  }
  return alignment;
}

std::vector<PipelineRow> pipeline_rows(const PassList& baseline, const PassList& candidate) {
  std::vector<PipelineRow> rows;
  std::map<std::string, Pair<std::vector<size_t>>> unmatched;
  for (const auto& [left, right] : align_pipelines(baseline, candidate).slots) {
    const PassEntry& pass = right ? candidate[*right] : baseline[left.value()];
    if (pass.implicit) continue;
    PipelineRow row{.depth = static_cast<int>(pass.depth)};
    if (left) row.baseline = baseline[*left].text;
    if (right) row.candidate = pass.text;
    row.mark = !left                           ? Mark::added
               : !right                        ? Mark::dropped
               : row.baseline == row.candidate ? Mark::same
                                               : Mark::changed;
    if (!left || !right) (left ? unmatched[pass.text].baseline : unmatched[pass.text].candidate).push_back(rows.size());
    rows.push_back(std::move(row));
  }
  for (const auto& [text, places] : unmatched) {
    for (size_t i = 0; i < std::min(places.baseline.size(), places.candidate.size()); ++i) {
      rows[places.baseline[i]].mark = Mark::moved_from;
      rows[places.candidate[i]].mark = Mark::moved_to;
    }
  }
  return rows;
}

std::vector<std::vector<bool>> common_passes(const std::vector<const PassList*>& pipelines) {
  const PassList& first = *pipelines.at(0);
  std::vector<Alignment> alignments;
  std::vector<size_t> matches(first.size());
  for (size_t i = 1; i < pipelines.size(); ++i)
    for (const auto& [left, right] : alignments.emplace_back(align_pipelines(first, *pipelines[i])).slots)
      if (left && right) ++matches[*left];
  std::vector<std::vector<bool>> common(1);
  for (size_t position = 0; position < first.size(); ++position)
    common[0].push_back(matches[position] == alignments.size() && !first[position].container);
  for (const Alignment& alignment : alignments) {
    std::vector<bool> own;
    for (const auto& [left, right] : alignment.slots)
      if (right) own.push_back(left && common[0][*left]);
    common.push_back(std::move(own));
  }
  return common;
}

}  // namespace pipediff
