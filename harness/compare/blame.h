// Names the pass behind each difference, following it back to the function where it began.
#pragma once

#include <functional>

#include "model/protocol.h"
#include "model/report.h"

namespace pipediff {

struct TracedSide {
  PassList passes;
  Histories histories;
  std::function<Snapshot(const SnapshotKey&)> snapshot;
};

using OriginClocks = std::multimap<std::string, uint32_t>;

/// Fills in `first_pass` and `blame` for each function whose inputs agreed. Returns where the differences began, on
/// each side's clock.
Pair<OriginClocks> assign_blame(std::vector<FunctionResult>& functions, const TracedSide& baseline,
                                const TracedSide& candidate);

}  // namespace pipediff
