#pragma once

#include "model/report.h"

namespace pipediff {

/// A suite for each comparison; a case for each module, for compile cost, and for any other regression.
std::string junit_report(const Report& report);

}  // namespace pipediff
