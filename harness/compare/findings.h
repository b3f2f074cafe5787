#pragma once

#include "model/report.h"

namespace pipediff {

/// Groups blamed differences by pass and kind of change. The largest change of cost comes first, in either direction:
/// where branches differ, so do LLVM's guesses at their frequencies, and a loss can look like a gain.
std::vector<Finding> group_findings(const std::vector<ModuleResult>& modules);

}  // namespace pipediff
