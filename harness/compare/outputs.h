// Compares what two sides made of one module.
#pragma once

#include "model/side_result.h"

namespace pipediff {

/// Fills in everything but the module's name and origin.
ModuleResult compare_sides(const SideResult& baseline, const SideResult& candidate);

/// The same for two outputs that are known to be good.
ModuleResult compare_observations(const Observation& baseline, const Observation& candidate);

/// "flags", "attributes and metadata" and so on; nothing if the code itself differs.
std::optional<std::string> differing_details(const Digest& baseline, const Digest& candidate);

void add_counts(Counts& total, const Counts& part);

}  // namespace pipediff
