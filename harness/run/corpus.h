// Turns the inputs of a command into a list of modules.
#pragma once

#include <vector>

#include "model/settings.h"
#include "store/files.h"

namespace pipediff {

struct SourceFile {
  fs::path path;
  std::string language;            ///< "c" or "c++"; empty for IR.
  std::vector<std::string> flags;  ///< For clang.
  fs::path folder;                 ///< Where clang runs; empty for the current one.
  std::string package;             ///< The Debian package that has the file.
};

struct Program {
  std::vector<std::string> link_flags, train_arguments, test_arguments;
  fs::path folder;            ///< Where the linker runs, and what "{folder}" in an argument stands for.
  bool instrumented = false;  ///< Needs the profile runtime.
};

struct CorpusEntry {
  std::string name;
  std::string input;  ///< The file, folder or manifest that a command named.
  std::vector<SourceFile> files;
  std::optional<Program> program;
  std::vector<std::string> more_inputs;
};

/// A folder that has this file stands for it.
constexpr std::string_view folder_manifest = "corpus.toml";

/// Names are unique. An input that does not exist, or no module at all, is an error.
std::vector<CorpusEntry> collect_corpus(const std::vector<std::string>& inputs);

/// What a command works on: the inputs joined by --program, and chosen by --module.
std::vector<CorpusEntry> corpus_for(const std::vector<std::string>& inputs, const RunSettings& settings);

/// Keeps the entries with these names, or all if there is no name.
void select_entries(std::vector<CorpusEntry>& entries, const std::vector<std::string>& names);

/// By the extension: "c", "c++", or empty for anything else.
std::string language_of(const fs::path& path);

/// In lower case, with its dot.
std::string extension_of(const fs::path& path);

/// By the extension: IR, C or C++.
bool is_module(const fs::path& path);

/// The same place without . and .. in its path. Links stay, unless a .. follows them.
fs::path without_dots(const fs::path& path);

/// For commands that work on one module.
CorpusEntry single_entry(const std::vector<std::string>& inputs, const RunSettings& settings);

}  // namespace pipediff
