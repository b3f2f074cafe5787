#pragma once

#include "model/report.h"
#include "model/sink.h"

namespace pipediff {

/// A row for each figure of the totals, the passes, the modules and the functions that differ.
void write_csv_report(const Report& report, const Sink& table);

}  // namespace pipediff
