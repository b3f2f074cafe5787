#pragma once

#include "model/report.h"

namespace pipediff {

/// Groups blamed differences by pass and kind of change. Losses come first, the costliest at the top, then gains.
std::vector<Finding> group_findings(const std::vector<ModuleResult>& modules);

}  // namespace pipediff
