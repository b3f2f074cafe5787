#pragma once

#include "model/observation.h"

namespace pipediff {

/// When each pass ran on both sides of one module, in the first round.
struct Timeline {
  std::string comparison, module;
  Pair<std::vector<Span>> spans;
};

}  // namespace pipediff
