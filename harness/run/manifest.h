// A corpus manifest: recipes for modules. docs/suites.md describes the format.
#pragma once

#include "run/corpus.h"

namespace pipediff {

struct Manifest {
  std::vector<fs::path> includes;
  std::vector<CorpusEntry> entries;
};

Manifest read_manifest(const fs::path& path);

}  // namespace pipediff
