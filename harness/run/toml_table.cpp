#include "run/toml_table.h"

#include <toml++/toml.h>

#include <algorithm>

#include "model/error.h"

namespace pipediff {

struct TomlTable::Content {
  fs::path file;
  std::shared_ptr<const toml::table> document;
  const toml::table* table;
};

namespace {

std::optional<std::string> scalar_text(const toml::node& node) {
  if (node.is_string()) return node.as_string()->get();
  if (node.is_boolean()) return fmt::format("{}", node.as_boolean()->get());
  if (node.is_integer()) return fmt::format("{}", node.as_integer()->get());
  if (node.is_floating_point()) return fmt::format("{}", node.as_floating_point()->get());
  return std::nullopt;
}

}  // namespace

TomlTable TomlTable::read(const fs::path& path) try {
  const auto document = std::make_shared<const toml::table>(toml::parse(read_file(path)));
  return TomlTable(std::make_shared<Content>(Content{path, document, document.get()}));
} catch (const toml::parse_error& error) {
  throw Error("{}:{}: this is not valid TOML in UTF-8: {}", path.string(), error.source().begin.line,
              error.description());
}

void TomlTable::allow_only(const std::vector<std::string>& keys) const {
  for (const auto& [key, value] : *content_->table)
    if (std::ranges::count(keys, key.str()) == 0) fail(std::string(key.str()), unknown_name("key", key.str(), keys));
}

bool TomlTable::has(const std::string& key) const { return content_->table->contains(key); }

fs::path TomlTable::folder() const { return content_->file.parent_path(); }

std::optional<std::string> TomlTable::text(const std::string& key) const {
  if (!has(key)) return std::nullopt;
  if (auto value = content_->table->get(key)->value_exact<std::string>()) return value;
  fail(key, fmt::format("'{}' must be one string, in quotes", key));
}

std::string TomlTable::required_text(const std::string& key) const {
  if (auto value = text(key); value && !value->empty()) return *value;
  fail(key, fmt::format("this section needs a '{}'", key));
}

std::vector<std::string> TomlTable::values(const std::string& key) const {
  std::vector<std::string> texts;
  const auto add = [&](const std::string& prefix, const toml::node& node) {
    const auto value = scalar_text(node);
    if (!value) fail(key, fmt::format("'{}' takes strings, numbers, true or false", key));
    texts.push_back(prefix + *value);
  };
  const toml::node* node = content_->table->get(key);
  if (node == nullptr) return texts;
  if (node->is_array()) {
    for (const toml::node& element : *node->as_array()) add("", element);
  } else if (node->is_table()) {
    for (const auto& [name, element] : *node->as_table()) add(std::string(name.str()) + "=", element);
  } else {
    add("", *node);
  }
  return texts;
}

std::vector<fs::path> TomlTable::paths(const std::string& key) const {
  std::vector<fs::path> paths;
  for (const std::string& value : values(key)) paths.push_back(folder() / value);
  return paths;
}

std::vector<TomlTable> TomlTable::sections(const std::string& key) const {
  std::vector<TomlTable> sections;
  const toml::node* node = content_->table->get(key);
  if (node == nullptr) return sections;
  if (!node->is_array_of_tables()) fail(key, fmt::format("each {0} is a section that starts with [[{0}]]", key));
  for (const toml::node& section : *node->as_array())
    sections.push_back(
        TomlTable(std::make_shared<Content>(Content{content_->file, content_->document, section.as_table()})));
  return sections;
}

void TomlTable::fail(const std::string& key, const std::string& message) const {
  const toml::node* place = has(key) ? content_->table->get(key) : content_->table;
  throw Error("{}:{}: {}", content_->file.string(), place->source().begin.line, message);
}

}  // namespace pipediff
