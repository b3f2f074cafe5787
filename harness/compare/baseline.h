// Boils a comparison down to what a baseline keeps.
#pragma once

#include "model/baseline.h"

namespace pipediff {

/// Modules that could not be read are left out.
Baseline baseline_of(const Comparison& comparison, const std::string& target);

/// The reasons, if any, why the results of one setup say nothing about those of the other.
std::vector<std::string> mismatches(const Setup& stored, const Setup& now);

}  // namespace pipediff
