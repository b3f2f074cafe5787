// What a run says about a commit, for `git bisect run`.
#pragma once

#include "model/report.h"
#include "model/settings.h"

namespace pipediff {

constexpr int bisect_skip = 125;
constexpr int bisect_abort = 128;

/// Why a comparison that did not regress cannot be called good either; nothing if it can.
std::optional<std::string> reason_to_skip(const Comparison& comparison, std::vector<Budget> budgets);

}  // namespace pipediff
