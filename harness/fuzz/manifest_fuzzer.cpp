#include <set>

#include "fuzz/fuzz.h"
#include "run/manifest.h"

namespace pipediff {

void parse(std::string_view input) {
  const fs::path file = scratch_file("corpus.toml", input);
  const std::vector<CorpusEntry> entries = read_manifest(file).entries;
  const std::string text = manifest_text(entries, file.parent_path());
  const std::vector<CorpusEntry> again =
      read_back([&] { return read_manifest(scratch_file("corpus.toml", text)).entries; });
  const auto meaning = [](const std::vector<CorpusEntry>& all) {
    std::multiset<std::tuple<std::string, std::string, std::vector<std::string>>> recipes;
    for (const CorpusEntry& entry : all)
      for (const SourceFile& source : entry.files)
        recipes.emplace(entry.name, source.language,
                        source.language.empty() ? std::vector<std::string>() : source.flags);
    return recipes;
  };
  require(meaning(again) == meaning(entries), "a manifest that we write has the same modules");
}

}  // namespace pipediff
