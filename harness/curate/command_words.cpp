#include "curate/command_words.h"

#include <utility>

#include "model/error.h"
#include "store/text_file.h"

namespace pipediff {
namespace {

constexpr int deepest_response_file = 16;
constexpr int most_response_files = 1000;
constexpr int64_t response_files_mib = 16;

bool is_one_of(char letter, std::string_view letters) { return letters.find(letter) != std::string_view::npos; }

class Expander {
 public:
  explicit Expander(fs::path folder) : folder_(std::move(folder)) {}

  void add(const Words& words, int depth) {
    for (const std::string& word : words) {
      if (!word.starts_with('@')) {
        expanded.push_back(word);
        continue;
      }
      if (depth == deepest_response_file)
        throw Error("response files may nest at most {} deep; see whether '{}' names itself", depth, word.substr(1));
      const std::string text = read_text(folder_ / word.substr(1), response_files_mib);
      bytes_ += std::ssize(text);
      if (++files_ > most_response_files || bytes_ > response_files_mib << 20)
        throw Error("a command may have at most {} response files, of {} MiB in all; shorten it", most_response_files,
                    response_files_mib);
      add(split_command(text, Quoting::response_file), depth + 1);
    }
  }

  Words expanded;

 private:
  fs::path folder_;
  int files_ = 0;
  int64_t bytes_ = 0;
};

}  // namespace

Words split_command(std::string_view text, Quoting quoting) {
  Words words;
  bool in_word = false;
  char quote = '\0';
  const auto escapes = [&](char next) {
    return quoting == Quoting::response_file || quote == '\0' || (quote == '"' && is_one_of(next, "\"\\$`"));
  };
  for (size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    if (quote == '\0' && is_one_of(letter, " \t\r\n")) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    if (letter == '\\' && i + 1 < text.size() && escapes(text[i + 1]))
      words.back() += text[++i];
    else if (quote == '\0' ? is_one_of(letter, "\"'") : letter == quote)
      quote = quote == '\0' ? letter : '\0';
    else
      words.back() += letter;
  }
  if (quote != '\0') throw Error("its command has a {} that is not closed; write the database again", quote);
  return words;
}

Words expand_response_files(const Words& words, const fs::path& folder) {
  Expander expander(folder);
  expander.add(words, 0);
  return std::move(expander.expanded);
}

}  // namespace pipediff
