// Finds the flags that only another compiler takes, by asking clang.
#pragma once

#include <map>

#include "run/corpus.h"

namespace pipediff {

/// Takes them out of the entries. Returns for each flag the number of files that had it.
std::map<std::string, int64_t> drop_refused_flags(std::vector<CorpusEntry>& entries, const fs::path& clang, int jobs);

}  // namespace pipediff
