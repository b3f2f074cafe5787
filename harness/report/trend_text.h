// Puts trends and their shifts into words.
#pragma once

#include "model/trend.h"
#include "report/screen.h"

namespace pipediff {

/// Fills in the message of each shift, and the reproducer of each rise. `command` repeats the comparison.
void describe_shifts(Trend& trend, const std::string& command);

/// For each machine and comparison, a table of its trends and then their latest shifts.
std::string trends_text(const std::vector<Trend>& trends, const Screen& screen);

/// Only the alerts; empty if there is none.
std::string alerts_text(const std::vector<Trend>& trends, const Screen& screen);

}  // namespace pipediff
