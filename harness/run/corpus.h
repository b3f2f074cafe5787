// Turns the inputs of a command into a list of modules.
#pragma once

#include <vector>

#include "store/files.h"

namespace pipediff {

struct SourceFile {
  fs::path path;
  std::string language;            ///< "c" or "c++"; empty for IR.
  std::vector<std::string> flags;  ///< For clang.
  fs::path folder;                 ///< Where clang runs; empty for the current one.
  std::string package;             ///< The Debian package that has the file.
};

struct CorpusEntry {
  std::string name;
  std::string input;  ///< The file, folder or manifest that a command named.
  std::vector<SourceFile> files;
};

/// Names are unique. An input that does not exist, or no module at all, is an error.
std::vector<CorpusEntry> collect_corpus(const std::vector<std::string>& inputs);

/// Keeps the entries with these names, or all if there is no name.
void select_entries(std::vector<CorpusEntry>& entries, const std::vector<std::string>& names);

/// By the extension: "c", "c++", or empty for anything else.
std::string language_of(const fs::path& path);

/// For commands that work on one module.
CorpusEntry single_entry(const std::vector<std::string>& inputs, const std::vector<std::string>& names);

}  // namespace pipediff
