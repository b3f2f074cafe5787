// Turns the command that built a file into a recipe for clang's front end.
#pragma once

#include "curate/command_words.h"
#include "run/corpus.h"

namespace pipediff {

/// Each option together with its value, where that is a word of its own.
std::vector<Words> group_options(const Words& words);

/// Keeps the flags that shape the code. Those for outputs, warnings and linking go, and so do those that a variant
/// decides. An Error says why the command is of no use.
SourceFile recipe_of(const Words& command, const fs::path& file, const fs::path& folder);

}  // namespace pipediff
