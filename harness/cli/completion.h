// What a shell offers for the word under the cursor.
#pragma once

#include <span>

#include "cli/command.h"

namespace pipediff {

/// `words` follow the program's name, and the last is unfinished. No offer means that a file may stand there.
std::vector<std::string> completions(std::span<const CommandEntry> commands, std::vector<std::string> words);

}  // namespace pipediff
