// Walks the two histories of a function in step, to the point after which they never agree again.
#pragma once

#include "compare/pipeline_alignment.h"

namespace pipediff {

/// The order of events on both sides: a rank for each position, equal where the passes correspond.
using Ranks = Pair<std::vector<uint32_t>>;

Ranks event_ranks(const PassList& baseline, const PassList& candidate);

struct Divergence {
  /// The pass on each side that ran at that point. Neither did if the inputs already differ.
  Pair<std::optional<PassEvent>> events;
  Pair<uint32_t> before, after;  ///< States.
  Pair<uint32_t> clocks;         ///< How far each side had come.
};

/// Considers the events before `horizon`. Nothing if the sides agree by then.
std::optional<Divergence> lasting_divergence(Pair<const FunctionHistory*> histories, const Ranks& ranks,
                                             Pair<uint32_t> horizon);

/// The state that a function was in just before `clock`.
const FunctionState& state_before(const FunctionHistory& history, uint32_t clock);

}  // namespace pipediff
