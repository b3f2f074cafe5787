#pragma once

#include <functional>
#include <string_view>

namespace pipediff {

/// Takes a long output piece by piece.
using Sink = std::function<void(std::string_view)>;

}  // namespace pipediff
