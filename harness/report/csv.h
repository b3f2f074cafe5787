#pragma once

#include "model/report.h"

namespace pipediff {

/// A row for each figure of the totals, the passes, the modules and the functions that differ.
std::string csv_report(const Report& report);

}  // namespace pipediff
