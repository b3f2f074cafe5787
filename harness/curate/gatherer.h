// Finds the modules in whatever a user names, and brings those that are IR into one folder.
#pragma once

#include <set>

#include "curate/command_words.h"
#include "curate/finds.h"
#include "run/lane.h"

namespace pipediff {

class Gatherer {
 public:
  /// `flags` are for clang or rustc. Nothing is taken from `corpus`, which may lie within a source.
  Gatherer(fs::path folder, const fs::path& corpus, Variant reader, Words flags);

  /// A compilation database, a Cargo package, a source, IR, an object, an archive, or a folder of them.
  void add(const fs::path& source);
  void add(Finds found);

  /// Moves a bitcode file into the folder, and returns the entry for it.
  CorpusEntry take_in(const fs::path& file, const std::string& name);

  Finds finds;  ///< Their names are unique.

 private:
  void add_folder(const fs::path& folder, const fs::path& top);
  void add_file(const fs::path& file, const std::string& name);
  void add_embedded(const fs::path& file, const std::string& name);
  std::string unique_name(const fs::path& wanted);

  fs::path folder_, scratch_;
  Variant reader_;
  Words flags_;
  Lane lane_;
  std::set<fs::path> visited_;
  std::map<std::string, int> uses_;
};

}  // namespace pipediff
