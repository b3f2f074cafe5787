// Matches the passes of two pipelines. They run different numbers of passes, so indices cannot.
#pragma once

#include "model/observation.h"
#include "model/report.h"

namespace pipediff {

struct Alignment {
  /// Both pipelines in one order. A pass that both have takes one slot, with its position on each side.
  std::vector<Pair<std::optional<uint32_t>>> slots;
  Pair<std::vector<uint32_t>> slot_of_position;
};

Alignment align_pipelines(const PassList& baseline, const PassList& candidate);

/// The pipelines side by side, with moved, added, dropped and reconfigured passes marked.
std::vector<PipelineRow> pipeline_rows(const PassList& baseline, const PassList& candidate);

/// For each pipeline, by position: whether that is a real pass which all of them have.
std::vector<std::vector<bool>> common_passes(const std::vector<const PassList*>& pipelines);

}  // namespace pipediff
