#pragma once

#include "model/report.h"

namespace pipediff {

/// The `pipediff ab` that repeats a comparison on one module, with its settings and the budgets that apply there.
std::string module_command(const Comparison& comparison, const ModuleResult& module, bool expect_same);

bool expects_same(const Comparison& comparison);

/// One command to paste: on the module of the first regression, or else on all inputs. Empty if there is no module.
std::string reproduce_command(const Comparison& comparison);

}  // namespace pipediff
