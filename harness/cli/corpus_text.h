// What `pipediff corpus` prints.
#pragma once

#include "curate/addition.h"
#include "report/screen.h"

namespace pipediff {

/// "3 modules, 120 functions, 5,210 instructions"
std::string size_text(const std::vector<Survey>& surveys);

/// A line for each module, with tabs between its columns. `surveys` may be empty.
std::string listing_text(const std::vector<CorpusEntry>& entries, const std::vector<Survey>& surveys);

/// A line for each module that cannot be used.
std::string problems_text(const std::vector<CorpusEntry>& entries, const std::vector<Survey>& surveys,
                          const Screen& screen);

/// A line for each kind of warning; empty if there is none.
std::string warnings_text(const std::vector<CorpusEntry>& entries, const std::vector<Survey>& surveys,
                          const Screen& screen);

/// What did not get into a part.
std::string omissions_text(const Addition& addition, const Screen& screen);

}  // namespace pipediff
