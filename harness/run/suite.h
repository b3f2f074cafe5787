// A suite: many comparisons in one TOML file. docs/suites.md describes the format.
#pragma once

#include <functional>

#include "model/settings.h"
#include "store/files.h"

namespace pipediff {

struct Suite {
  std::vector<ComparisonPlan> plans;
  fs::path baselines;  ///< The folder of its stored baselines, which need not exist.
};

/// `override_settings` has the last word on each comparison's settings.
Suite read_suite(const fs::path& path, const std::function<void(Settings&)>& override_settings);

}  // namespace pipediff
