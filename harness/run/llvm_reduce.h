#pragma once

#include <chrono>
#include <functional>

#include "run/toolchain.h"

namespace pipediff {

using Deadline = std::chrono::steady_clock::time_point;

/// Shrinks IR for as long as `is_interesting` holds, and returns it as text. At the deadline it returns the best so
/// far.
std::string run_llvm_reduce(const Toolchain& toolchain, const std::string& module, Deadline deadline,
                            const std::function<bool(std::string)>& is_interesting);

}  // namespace pipediff
