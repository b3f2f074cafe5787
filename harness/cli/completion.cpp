#include "cli/completion.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "model/variant_starts.h"

namespace pipediff {
namespace {

using Words = std::vector<std::string>;

Words split(std::string_view text, char separator) {
  Words parts;
  for (const auto part : std::views::split(text, separator)) parts.emplace_back(part.begin(), part.end());
  return parts;
}

Words starting_with(const std::string& start, Words offers) {
  std::erase_if(offers, [&](const std::string& offer) { return !offer.starts_with(start); });
  return offers;
}

Words values_of(const Argument& argument, const std::string& start) {
  if (argument.value_name == "VARIANT" || argument.names == "VARIANT") return starting_with(start, variant_starts());
  // Choices are in lower case, and placeholders in upper case.
  if (argument.value_name.find_first_of("abcdefghijklmnopqrstuvwxyz") == std::string::npos) return {};
  if (argument.value_name.find(',') == std::string::npos) return starting_with(start, split(argument.value_name, '|'));
  Words lists = split(argument.value_name, ',');
  for (std::string& list : lists) list.insert(0, start.substr(0, start.rfind(',') + 1));
  return starting_with(start, lists);
}

/// Makes two words of `--name=value`, which zsh gives as one and bash as three.
Words without_equals_signs(const Words& words) {
  Words plain;
  for (const std::string& word : words) {
    const size_t equals = word.find('=');
    if (word == "=" && !plain.empty() && plain.back().starts_with("--")) {
      if (&word == &words.back()) plain.emplace_back();
    } else if (word.starts_with("--") && equals != std::string::npos) {
      plain.insert(plain.end(), {word.substr(0, equals), word.substr(equals + 1)});
    } else {
      plain.push_back(word);
    }
  }
  return plain;
}

Words within_command(const std::vector<Argument>& arguments, std::span<const std::string> before,
                     const std::string& start) {
  auto positionals = arguments | std::views::filter(&Argument::is_positional);
  auto positional = positionals.begin();
  const Argument* awaiting_value = nullptr;
  for (const std::string& word : before) {
    if (std::exchange(awaiting_value, nullptr) != nullptr) continue;
    if (!word.starts_with('-') && positional != positionals.end() && !positional->repeats) ++positional;
    for (const Argument& option : arguments)
      if (word.starts_with('-') && !option.is_switch() && std::ranges::count(split(option.names, ','), word) != 0)
        awaiting_value = &option;
  }
  if (awaiting_value != nullptr) return values_of(*awaiting_value, start);
  if (!start.starts_with('-') && positional != positionals.end()) return values_of(*positional, start);
  Words options{"--help"};
  for (const Argument& option : arguments)
    if (!option.is_positional()) std::ranges::move(split(option.names, ','), std::back_inserter(options));
  return starting_with(start, options);
}

}  // namespace

Words completions(std::span<const CommandEntry> commands, Words words) {
  words = without_equals_signs(words);
  const std::string start = words.back();
  words.pop_back();
  if (words.empty()) {
    if (start.starts_with('-')) return starting_with(start, {"--help", "--man", "--version"});
    std::ranges::transform(commands, std::back_inserter(words), &CommandEntry::name);
    return starting_with(start, words);
  }
  const auto entry = std::ranges::find(commands, words[0], &CommandEntry::name);
  if (entry == commands.end()) return {};
  return within_command(entry->command().arguments(), std::span(words).subspan(1), start);
}

}  // namespace pipediff
