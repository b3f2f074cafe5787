#include "run/corpus.h"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <map>
#include <set>

#include "model/error.h"
#include "run/manifest.h"

namespace pipediff {
namespace {

constexpr int deepest_include = 100;

class Collector {
 public:
  void add(const fs::path& path, const std::string& input) {
    std::error_code problem;
    const fs::path real = fs::weakly_canonical(path, problem);
    if (!fs::exists(path, problem))
      throw Error("'{}' does not exist; name a .ll, .bc, C or C++ file, a folder of them, or a corpus manifest",
                  path.string());
    if (!visited_.insert(real.empty() ? path : real).second) return;
    if (fs::is_directory(path))
      add_folder(path, path, input);
    else if (extension_of(path) == ".toml")
      add_manifest(path, input);
    else if (extension_of(path) == ".json" || extension_of(path) == ".rs")
      throw Error(
          "'{0}' is no module; for a project's compile_commands.json or for Rust, first run `pipediff corpus add "
          "CORPUS {0}`",
          path.string());
    else
      entries.push_back({path.filename(), input, {{path, language_of(path)}}});
  }

  std::vector<CorpusEntry> entries;

 private:
  void add_manifest(const fs::path& path, const std::string& input) {
    if (++depth_ > deepest_include)
      throw Error("{}: manifests may include each other at most {} deep; list them side by side", path.string(),
                  deepest_include);
    Manifest manifest = read_manifest(path);
    for (const fs::path& included : manifest.includes) add(included, input);
    for (CorpusEntry& entry : manifest.entries) entries.emplace_back(std::move(entry)).input = input;
    --depth_;
  }

  void add_folder(const fs::path& folder, const fs::path& top, const std::string& input) {
    if (const fs::path manifest = folder / folder_manifest;
        fs::exists(manifest) && visited_.insert(fs::canonical(manifest)).second)
      return add_manifest(manifest, input);
    for (const fs::path& path : std::set<fs::path>(fs::directory_iterator(folder), {})) {
      std::error_code dangling;
      const bool is_folder = fs::is_directory(path, dangling);
      if (path.filename().string().starts_with('.') || (!is_folder && !is_module(path))) continue;
      if (const fs::path real = fs::canonical(path, dangling); !dangling && !visited_.insert(real).second) continue;
      if (is_folder)
        add_folder(path, top, input);
      else
        entries.push_back({path.lexically_relative(top), input, {{path, language_of(path)}}});
    }
  }

  std::set<fs::path> visited_;
  int depth_ = 0;
};

/// Entries that share a name go by their paths, and if they share that too, by numbers.
void make_names_unique(std::vector<CorpusEntry>& entries) {
  std::map<std::string, int> uses;
  for (const CorpusEntry& entry : entries) ++uses[entry.name];
  for (CorpusEntry& entry : entries)
    if (uses[entry.name] > 1) entry.name = entry.files.front().path.lexically_normal();
  uses.clear();
  for (CorpusEntry& entry : entries)
    for (int use = 0; (use = ++uses[entry.name]) > 1;) entry.name += fmt::format(" ({})", use);
}

}  // namespace

std::string extension_of(const fs::path& path) { return boost::to_lower_copy(path.extension().string()); }

bool is_module(const fs::path& path) {
  return extension_of(path) == ".ll" || extension_of(path) == ".bc" || !language_of(path).empty();
}

fs::path without_dots(const fs::path& path) {
  const fs::path shortened = path.lexically_normal();
  std::error_code missing;
  const bool is_elsewhere = shortened != path && fs::exists(path, missing) && !fs::equivalent(path, shortened, missing);
  return is_elsewhere ? fs::canonical(path) : shortened;
}

std::string language_of(const fs::path& path) {
  const std::string extension = extension_of(path);
  // As for any compiler, .C is C++.
  if (extension == ".cc" || extension == ".cpp" || extension == ".cxx" || extension == ".c++" ||
      path.extension() == ".C")
    return "c++";
  return extension == ".c" ? "c" : "";
}

std::vector<CorpusEntry> collect_corpus(const std::vector<std::string>& inputs) {
  Collector collector;
  for (const std::string& input : inputs) collector.add(input, input);
  if (collector.entries.empty())
    throw Error("the corpus is empty: '{}' holds no .ll, .bc, C or C++ file; add some, or name another input",
                inputs.empty() ? "" : inputs.front());
  make_names_unique(collector.entries);
  return std::move(collector.entries);
}

void select_entries(std::vector<CorpusEntry>& entries, const std::vector<std::string>& names) {
  if (names.empty()) return;
  std::vector<std::string> known;
  std::ranges::transform(entries, std::back_inserter(known), &CorpusEntry::name);
  const std::set<std::string> wanted(names.begin(), names.end());
  std::set<std::string> missing = wanted;
  std::erase_if(entries, [&](const CorpusEntry& entry) {
    // A report may call a module by its path, because another input had one of the same name.
    const std::string path = entry.files.front().path.lexically_normal();
    missing.erase(entry.name);
    missing.erase(path);
    return !wanted.contains(entry.name) && !wanted.contains(path);
  });
  if (!missing.empty()) throw Error("{}", unknown_name("module", *missing.begin(), known));
}

std::vector<CorpusEntry> corpus_for(const std::vector<std::string>& inputs, const RunSettings& settings) {
  std::vector<CorpusEntry> entries = collect_corpus(inputs);
  if (settings.program) {
    CorpusEntry program{"program",
                        inputs[0],
                        {},
                        Program{settings.link_flags, settings.arguments, settings.arguments},
                        {inputs.begin() + 1, inputs.end()}};
    for (const CorpusEntry& entry : entries) {
      if (entry.program) throw Error("'{}' is a program already; leave out --program", entry.name);
      program.files.push_back(entry.files[0]);
    }
    entries = {program};
  }
  select_entries(entries, settings.only_modules);
  return entries;
}

CorpusEntry single_entry(const std::vector<std::string>& inputs, const RunSettings& settings) {
  const std::vector<CorpusEntry> entries = corpus_for(inputs, settings);
  if (entries.size() > 1)
    throw Error("'{}' holds {} modules; choose one with --module, such as '{}'", inputs[0], entries.size(),
                entries[0].name);
  return entries[0];
}

}  // namespace pipediff
