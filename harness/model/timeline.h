#pragma once

#include <functional>

#include "model/observation.h"

namespace pipediff {

/// When each pass ran on both sides of one module, in the first round.
struct Timeline {
  std::string comparison, module;
  std::function<Pair<std::vector<Span>>()> spans;  ///< Reads them back from disk.
};

}  // namespace pipediff
