// For shell completion.
#pragma once

#include <string>
#include <vector>

namespace pipediff {

/// The words that a variant can start with, but for LLVM's pipeline text and flags: "O2", "+probes", "+drop=".
std::vector<std::string> variant_starts();

}  // namespace pipediff
