// The words of a compiler's command line.
#pragma once

#include <vector>

#include "store/files.h"

namespace pipediff {

using Words = std::vector<std::string>;

/// They differ in what a backslash does between quotes: in a response file it always escapes.
enum class Quoting { shell, response_file };

/// Quotes and backslashes are obeyed, and nothing is expanded.
Words split_command(std::string_view text, Quoting quoting);

/// Replaces each @FILE by the words in it. As for a compiler, all such names start at the folder where it runs.
Words expand_response_files(const Words& words, const fs::path& folder);

}  // namespace pipediff
