// Compares what two sides made of a link and of their profiles.
#pragma once

#include "model/observation.h"
#include "model/report.h"

namespace pipediff {

/// Fills in `program` and `profiles`.
void compare_programs(const Observation& baseline, const Observation& candidate, ModuleResult& module);

/// A profile that matches no function of any module is an Error: the comparison would say nothing about it.
void check_profiles_match(const Comparison& comparison);

std::optional<Finding> wrong_weights_finding(const std::vector<ModuleResult>& modules);

}  // namespace pipediff
