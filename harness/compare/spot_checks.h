// A fresh process need not repeat a whole run to show that a blamed difference is no accident. It is enough that each
// function where a difference began is the same again at the end of that top-level pass. Until then that function
// gets every pass. Otherwise a pass that was idle the first time is left out: if that matters, a check fails.
#pragma once

#include "compare/blame.h"

namespace pipediff {

/// `clocks` has the moment at which each function began to differ. Nothing if it takes a whole run.
std::optional<Replay> plan_spot_checks(const TracedSide& side, const OriginClocks& clocks);

}  // namespace pipediff
