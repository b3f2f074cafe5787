// A corpus manifest: recipes for modules. docs/suites.md describes the format.
#pragma once

#include "run/corpus.h"

namespace pipediff {

struct Manifest {
  std::vector<fs::path> includes;
  std::vector<CorpusEntry> entries;
};

Manifest read_manifest(const fs::path& path);

/// TOML has no way to spell bytes that are not UTF-8.
bool fits_manifest(const CorpusEntry& entry);

/// A manifest of these entries, for a file in that folder, which is absolute. Paths stay absolute only if they lead out
/// of the folder.
std::string manifest_text(const std::vector<CorpusEntry>& entries, const fs::path& folder);

}  // namespace pipediff
