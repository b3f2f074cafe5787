#pragma once

#include <string_view>
#include <vector>

namespace pipediff {

/// The bitcode files in a section. A linker joins those of its objects, with padding, and LLVM reads only the first.
std::vector<std::string_view> bitcode_streams(std::string_view section);

}  // namespace pipediff
