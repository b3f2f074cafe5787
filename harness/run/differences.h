// Fetches the text of what differs, and puts the diffs into a result.
#pragma once

#include "model/report.h"
#include "run/inspect.h"

namespace pipediff {

void add_ir_diffs(ModuleResult& module, Inspection& baseline, Inspection& candidate);
void add_assembly_diffs(ModuleResult& module, const Listings& baseline, const Listings& candidate);

}  // namespace pipediff
