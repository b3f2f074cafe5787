// Diffs two canonical listings of IR, machine IR or assembly without the noise of renumbering.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace pipediff {

/// A unified diff in which a value that both sides have keeps the baseline's number.
std::string diff_listings(std::string_view baseline, std::string_view candidate);

std::vector<std::string_view> split_lines(std::string_view text);

/// The line with every local's number left out.
std::string without_numbers(std::string_view line);

/// "add" for "  %3 = add i32 %1, %2"; empty for a label.
std::string_view opcode_of(std::string_view line);

}  // namespace pipediff
