#pragma once

#include "model/report.h"
#include "store/files.h"
#include "store/spool.h"

namespace pipediff {

/// A JSON report of any size. Its diffs go to the spool.
Report read_report(const fs::path& path, Spool& spool);
Report read_report(const fs::path& path);

/// For where a shard would pass for the whole run.
void require_whole_run(const Report& report, const fs::path& path);

}  // namespace pipediff
