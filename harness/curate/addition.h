// Adds a part to a corpus: a subfolder with a manifest of its own. It appears whole or not at all.
#pragma once

#include "curate/command_words.h"
#include "curate/finds.h"
#include "curate/survey.h"

namespace pipediff {

struct AdditionPlan {
  fs::path corpus;
  std::string name;  ///< Of the part; empty for that of the first source.
  std::vector<std::string> sources;
  std::vector<uint32_t> csmith_seeds;
  Words csmith_options, flags;
  bool freeze = false;  ///< Stores the IR of sources, and no recipes.
  bool replace = false;
  Variant reader;
  RunSettings settings;
};

struct Addition {
  fs::path folder;  ///< It has not been made if there is no entry.
  std::vector<CorpusEntry> entries;
  std::vector<Survey> surveys;
  std::vector<Omission> failures, duplicates;
  std::map<std::string, int64_t> refused_flags;  ///< With the number of files that had each.
};

/// In a part's folder: all failures and duplicates.
constexpr std::string_view omissions_file = "left-out.txt";

Addition add_to_corpus(const AdditionPlan& plan, const Progress& progress);

}  // namespace pipediff
