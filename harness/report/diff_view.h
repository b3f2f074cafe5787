// Diffs and pipelines for a terminal.
#pragma once

#include "model/report.h"
#include "report/screen.h"

namespace pipediff {

/// Each function and global that differs, with its counts, its blame and its diffs; or the module's failure.
std::string module_view(const ModuleResult& module, const Screen& screen);

/// With `both_sides`, two columns and a mark between them.
std::string pipeline_view(const std::vector<PipelineRow>& rows, bool both_sides, const Screen& screen);

}  // namespace pipediff
