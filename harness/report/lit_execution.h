// The lit test of a miscompile, which has to run the module.
#pragma once

#include "model/reproducer.h"

namespace pipediff {

/// Expected to fail until the optimised module prints and returns what the unoptimised one does.
std::string executing_lit_test(const Reproducer& reproducer);

}  // namespace pipediff
