#include "run/manifest.h"

#include "model/error.h"
#include "run/toml_table.h"

namespace pipediff {
namespace {

std::vector<SourceFile> files_of(const TomlTable& section, const std::string& key) {
  const std::optional<std::string> language = section.text("language");
  if (language && language != "c" && language != "c++")
    section.fail("language", unknown_name("language", *language, {"c", "c++"}));
  std::vector<SourceFile> files;
  for (const fs::path& path : section.paths(key))
    files.push_back({path, language.value_or(language_of(path)), section.values("flags"),
                     section.folder() / section.text("directory").value_or(""), section.text("package").value_or("")});
  if (files.empty()) section.fail(key, fmt::format("this section needs a '{}'", key));
  return files;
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
    for (const SourceFile& file : files) {
      const std::string own_name = file.path.filename();
      manifest.entries.push_back({.name = !name               ? own_name
                                          : files.size() == 1 ? *name
                                                              : *name + "/" + own_name,
                                  .files = {file}});
    }
  }
  for (const TomlTable& section : document.sections("program")) {
    section.allow_only({"name", "source", "language", "flags", "directory", "package", "link", "train", "test"});
    const Program program{section.values("link"), section.values(section.has("train") ? "train" : "test"),
                          section.values("test"), section.folder()};
    manifest.entries.push_back(
        {.name = section.required_text("name"), .files = files_of(section, "source"), .program = program});
  }
  return manifest;
}

}  // namespace pipediff
