#include "run/manifest.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "model/error.h"
#include "model/utf8_json.h"
#include "run/toml_table.h"

namespace pipediff {
namespace {

std::vector<SourceFile> files_of(const TomlTable& section, const std::string& key) {
  const std::optional<std::string> language = section.text("language");
  if (language && language != "c" && language != "c++")
    section.fail("language", unknown_name("language", *language, {"c", "c++"}));
  const SourceFile recipe{.flags = section.values("flags"),
                          .folder = section.folder() / section.text("directory").value_or(""),
                          .package = section.text("package").value_or("")};
  std::vector<SourceFile> files;
  for (const fs::path& path : section.paths(key)) {
    SourceFile& file = files.emplace_back(recipe);
    file.path = path;
    file.language = language.value_or(language_of(path));
  }
  if (files.empty()) section.fail(key, fmt::format("this section needs a '{}'", key));
  return files;
}

std::string list_line(std::string_view key, const std::vector<std::string>& values) {
  constexpr size_t widest = 100;
  if (values.empty()) return "";
  std::vector<std::string> quoted;
  std::ranges::transform(values, std::back_inserter(quoted), toml_string);
  const std::string line = fmt::format("{} = [{}]\n", key, fmt::join(quoted, ", "));
  return line.size() <= widest ? line : fmt::format("{} = [\n  {},\n]\n", key, fmt::join(quoted, ",\n  "));
}

/// The last part of a path is left as it is, since it may be a link whose name tells the language.
std::string path_from(const fs::path& folder, const fs::path& path) {
  if (path.is_absolute()) {
    const fs::path relative = path.lexically_relative(folder);
    return relative.empty() || *relative.begin() == ".." ? path : relative;
  }
  return (fs::relative(fs::current_path() / path.parent_path(), folder) / path.filename()).lexically_normal();
}

/// What is said of the files of one section, apart from their paths.
std::string recipe_text(const std::vector<SourceFile>& files, const fs::path& folder) {
  const SourceFile& first = files[0];
  std::string text = first.package.empty() ? "" : "package = " + toml_string(first.package) + "\n";
  if (std::ranges::all_of(files, &std::string::empty, &SourceFile::language)) return text;
  if (std::ranges::any_of(files, [](const SourceFile& file) { return file.language != language_of(file.path); }))
    text += "language = " + toml_string(first.language) + "\n";
  if (const std::string directory = path_from(folder, first.folder); directory != ".")
    text += "directory = " + toml_string(directory) + "\n";
  return text + list_line("flags", first.flags);
}

struct Section {
  std::string name;
  std::vector<std::string> sources;
  std::string rest;
};

Section program_section(const CorpusEntry& entry, const fs::path& folder) {
  const Program& program = *entry.program;
  Section section{entry.name, {}, recipe_text(entry.files, folder)};
  for (const SourceFile& file : entry.files) section.sources.push_back(path_from(folder, file.path));
  section.rest += "folder = " + toml_string(path_from(folder, program.folder)) + "\n" +
                  list_line("link", program.link_flags) +
                  (program.train_arguments.empty() ? "train = []\n" : list_line("train", program.train_arguments)) +
                  list_line("test", program.test_arguments);
  return section;
}

/// Modules with one recipe share a section, if its name and their files' names give their own.
std::vector<Section> module_sections(const std::vector<CorpusEntry>& entries, const fs::path& folder) {
  std::vector<Section> sections;
  std::map<std::pair<std::string, std::string>, size_t> lists;
  for (const CorpusEntry& entry : entries) {
    if (entry.program) continue;
    Section own{entry.name, {path_from(folder, entry.files[0].path)}, recipe_text(entry.files, folder)};
    if (const std::string end = "/" + entry.files[0].path.filename().string(); entry.name.ends_with(end)) {
      const std::string start = entry.name.substr(0, entry.name.size() - end.size());
      if (const auto [list, is_new] = lists.try_emplace({start, own.rest}, sections.size()); !is_new) {
        sections[list->second].name = start;
        sections[list->second].sources.push_back(own.sources[0]);
        continue;
      }
    }
    sections.push_back(std::move(own));
  }
  return sections;
}

std::string section_text(std::string_view kind, const Section& section) {
  return fmt::format("\n[[{}]]\nname = {}\n{}{}", kind, toml_string(section.name), list_line("source", section.sources),
                     section.rest);
}

}  // namespace

Manifest read_manifest(const fs::path& path) {
  const TomlTable document = TomlTable::read(path);
  if (document.has("comparison"))
    document.fail("comparison", "this is a suite, not a corpus manifest; give it to `pipediff run`");
  document.allow_only({"include", "module", "program"});
  Manifest manifest{document.paths("include")};
  for (const TomlTable& section : document.sections("module")) {
    section.allow_only({"name", "source", "language", "flags", "directory", "package"});
    // With a list of sources, each is a module, and the name is what their names start with.
    const std::vector<SourceFile> files = files_of(section, "source");
    const std::optional<std::string> name = section.text("name");
    if (name == "") section.fail("name", "the 'name' is empty; give one, or leave the key out");
    for (const SourceFile& file : files) {
      const std::string own_name = file.path.filename();
      manifest.entries.push_back({.name = !name               ? own_name
                                          : files.size() == 1 ? *name
                                                              : *name + "/" + own_name,
                                  .files = {file}});
    }
  }
  for (const TomlTable& section : document.sections("program")) {
    section.allow_only(
        {"name", "source", "language", "flags", "directory", "package", "link", "train", "test", "folder"});
    const Program program{
        section.values("link"), section.values(section.has("train") ? "train" : "test"), section.values("test"),
        section.has("folder") ? section.folder() / section.required_text("folder") : section.folder()};
    manifest.entries.push_back(
        {.name = section.required_text("name"), .files = files_of(section, "source"), .program = program});
  }
  return manifest;
}

bool fits_manifest(const CorpusEntry& entry) {
  std::string all = entry.name;
  for (const SourceFile& file : entry.files)
    all += fmt::format(" {} {} {}", file.path.string(), file.folder.string(), fmt::join(file.flags, " "));
  return as_in_json(all) == all;
}

std::string manifest_text(const std::vector<CorpusEntry>& entries, const fs::path& folder) {
  std::string text;
  for (const Section& section : module_sections(entries, folder)) text += section_text("module", section);
  for (const CorpusEntry& entry : entries)
    if (entry.program) text += section_text("program", program_section(entry, folder));
  return text;
}

}  // namespace pipediff
