// What a module is like before any pass has run.
#pragma once

#include <cstdint>

#include "model/fields.h"

namespace pipediff {

/// Those of a program are the sum of its modules'.
struct InputFacts {
  int64_t functions = 0;
  int64_t instructions = 0;
  int64_t optnone_instructions = 0;
  int64_t raw_functions = 0;        ///< With a stack slot that the first passes of any pipeline would remove.
  int64_t optimised_functions = 0;  ///< With none, and with a mark that only the optimiser leaves.
  int64_t probes = 0;
  int64_t functions_with_debug_info = 0;
  PIPEDIFF_FIELDS(functions, instructions, optnone_instructions, raw_functions, optimised_functions, probes,
                  functions_with_debug_info)
};

/// Why a comparison on an input may say less than it seems to.
PIPEDIFF_ENUM(InputWarning, optnone, optimised, probes)

}  // namespace pipediff
