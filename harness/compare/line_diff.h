// A plain diff of two texts, in time that grows with their size alone.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pipediff {

/// Lines that were replaced, counted from 0.
struct Hunk {
  size_t old_start = 0, old_count = 0, new_start = 0, new_count = 0;
};

std::vector<Hunk> changed_lines(std::string_view before, std::string_view after);

/// Hunks with their @@ lines, and no file header.
std::string unified_diff(std::string_view before, std::string_view after);

}  // namespace pipediff
