// Reads suites and manifests. Every complaint names the file and the line.
#pragma once

#include <memory>
#include <vector>

#include "store/files.h"

namespace pipediff {

class TomlTable {
 public:
  static TomlTable read(const fs::path& path);

  /// Refuses any other key.
  void allow_only(const std::vector<std::string>& keys) const;

  std::optional<std::string> text(const std::string& key) const;
  std::string required_text(const std::string& key) const;

  /// A value or an array of values, each as it would be written on a command line. A table gives "key=value" for each
  /// entry.
  std::vector<std::string> values(const std::string& key) const;

  /// Values that are paths, relative to the file.
  std::vector<fs::path> paths(const std::string& key) const;

  /// The sections called [[key]].
  std::vector<TomlTable> sections(const std::string& key) const;

  bool has(const std::string& key) const;
  fs::path folder() const;

  /// Points at the key, or at the table if it lacks that.
  [[noreturn]] void fail(const std::string& key, const std::string& message) const;

 private:
  struct Content;
  explicit TomlTable(std::shared_ptr<const Content> content) : content_(std::move(content)) {}

  std::shared_ptr<const Content> content_;
};

/// With quotes and escapes.
std::string toml_string(const std::string& text);

}  // namespace pipediff
