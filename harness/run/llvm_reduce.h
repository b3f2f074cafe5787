#pragma once

#include <functional>

#include "run/toolchain.h"

namespace pipediff {

/// Shrinks IR for as long as `is_interesting` holds, and returns it as text. Once `has_time` says no, it returns the
/// best so far.
std::string run_llvm_reduce(
    const Toolchain& toolchain, const std::string& module, const std::function<bool()>& has_time,
    const std::function<bool(const std::string& trial, const std::string& best)>& is_interesting);

}  // namespace pipediff
