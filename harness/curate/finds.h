#pragma once

#include "run/corpus.h"

namespace pipediff {

struct Omission {
  std::string name, reason;
};

/// What one source of modules has yielded.
struct Finds {
  std::vector<CorpusEntry> entries;
  std::vector<Omission> omissions;
};

}  // namespace pipediff
