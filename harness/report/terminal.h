// The report on one screen: the verdict first, then the largest movers.
#pragma once

#include "model/report.h"
#include "report/screen.h"

namespace pipediff {

/// Where the tables of several comparisons would not fit, each gets a few lines, and those that regressed come first.
std::string terminal_report(const Report& report, const Screen& screen);

/// With the tables of every comparison.
std::string detailed_report(const Report& report, const Screen& screen);

}  // namespace pipediff
