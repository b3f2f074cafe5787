// The report on one screen: the verdict first, then the largest movers.
#pragma once

#include "model/report.h"
#include "report/screen.h"

namespace pipediff {

std::string terminal_report(const Report& report, const Screen& screen);

}  // namespace pipediff
