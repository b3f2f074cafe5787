#pragma once

#include "model/report.h"
#include "model/settings.h"

namespace pipediff {

/// Every metric but time that was measured.
std::vector<std::pair<Metric, Pair<double>>> metric_values(const Counts& counts,
                                                           const std::optional<Pair<int64_t>>& peak_memory_bytes);

}  // namespace pipediff
