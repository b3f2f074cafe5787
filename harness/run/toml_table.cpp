#include "run/toml_table.h"

// toml++ 3.3 asserts, or with NDEBUG assumes, things that text such as "[=" breaks. Without either it reports the
// error.
#undef NDEBUG
#define TOML_ASSERT(condition) static_assert(true)
#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

#include "model/error.h"
#include "store/text_file.h"

namespace pipediff {

struct TomlTable::Content {
  fs::path file;
  std::shared_ptr<const toml::table> document;
  const toml::table* table;
};

namespace {

constexpr int64_t largest_mib = 128;
constexpr int most_key_parts = 16;

/// The offset of the last character of the string or the comment that starts there.
size_t end_of_text(std::string_view text, size_t start) {
  const char quote = text[start];
  if (quote == '#') return std::min(text.find('\n', start), text.size()) - 1;
  const std::string triple(3, quote);
  const size_t width = text.substr(start, 3) == triple ? 3 : 1;
  size_t at = start + width;
  while (at < text.size() && text.substr(at, width) != triple.substr(0, width))
    at += quote == '"' && text[at] == '\\' ? 2 : 1;
  // A long string may end in quotes of its own.
  return width == 1 ? at : std::min(text.find_first_not_of(quote, at), text.size()) - 1;
}

// The library limits how deep brackets nest, but it also recurses once for each part of a dotted key. And its test for
// white space is undefined for many letters outside ASCII.
void check_outside_strings(std::string_view text, const fs::path& path) {
  int parts = 1;
  for (size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    const auto line = [&] { return 1 + std::ranges::count(text.substr(0, at), '\n'); };
    if (letter == '"' || letter == '\'' || letter == '#')
      at = end_of_text(text, at);
    else if (letter == '=' || letter == ',' || letter == '\n')
      parts = 1;
    else if (letter == '.' && ++parts > most_key_parts)
      throw Error("{}:{}: a key may have at most {} parts; put a name with dots in quotes", path.string(), line(),
                  most_key_parts);
    else if (static_cast<unsigned char>(letter) > 0x7F)
      throw Error(
          "{}:{}: this is not valid TOML in UTF-8: outside straight quotes it has only ASCII; look for curly quotes, a "
          "no-break space or an accent",
          path.string(), line());
  }
}

std::optional<std::string> scalar_text(const toml::node& node) {
  if (node.is_string()) return node.as_string()->get();
  if (node.is_boolean()) return fmt::format("{}", node.as_boolean()->get());
  if (node.is_integer()) return fmt::format("{}", node.as_integer()->get());
  if (node.is_floating_point()) return fmt::format("{}", node.as_floating_point()->get());
  return std::nullopt;
}

}  // namespace

TomlTable TomlTable::read(const fs::path& path) try {
  const std::string text = read_text(path, largest_mib);
  check_outside_strings(text, path);
  const auto document = std::make_shared<const toml::table>(toml::parse(text));
  // A link to a suite or a manifest stands for the real one, paths and all.
  const fs::path file = fs::is_symlink(path) && fs::is_regular_file(path) ? fs::proximate(path) : path;
  return TomlTable(std::make_shared<Content>(Content{file, document, document.get()}));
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

std::string toml_string(const std::string& text) {
  std::ostringstream quoted;
  quoted << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
  return std::move(quoted).str();
}

}  // namespace pipediff
