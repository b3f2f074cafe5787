#pragma once

#include "model/report.h"

namespace pipediff {

/// A sentence for each thing that is known of programs and profiles: run time, linked size, imports, how much of a
/// profile matched, promoted calls, wrong weights.
std::vector<std::string> program_notes(const Comparison& comparison);

}  // namespace pipediff
