// A suite: many comparisons in one TOML file. docs/suites.md describes the format.
#pragma once

#include <functional>

#include "model/settings.h"
#include "store/files.h"

namespace pipediff {

/// `override_settings` has the last word on each comparison's settings.
std::vector<ComparisonPlan> read_suite(const fs::path& path, const std::function<void(Settings&)>& override_settings);

}  // namespace pipediff
