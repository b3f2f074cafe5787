#include "compare/listing_diff.h"

#include <algorithm>
#include <charconv>
#include <optional>
#include <ranges>
#include <unordered_map>

#include "compare/line_diff.h"

namespace pipediff {
namespace {

/// Copies a line, with `replace(number)` for the digits of each local: %12 in IR, .L12 in assembly.
template <class Replace>
std::string map_locals(std::string_view line, Replace replace) {
  std::string mapped;
  bool quoted = false;
  for (size_t i = 0; i < line.size();) {
    quoted ^= line[i] == '"';
    mapped += line[i++];
    if (quoted || !(mapped.ends_with('%') || mapped.ends_with(".L"))) continue;
    size_t number = 0;
    const auto [end, problem] = std::from_chars(line.begin() + i, line.end(), number);
    if (problem != std::errc()) continue;
    mapped += replace(number);
    i = end - line.begin();
  }
  return mapped;
}

std::optional<size_t> defined_by(std::string_view line) {
  line.remove_prefix(std::min(line.size(), line.find_first_not_of(' ')));
  const size_t sigil = line.starts_with('%') ? 1 : line.starts_with(".L") ? 2 : 0;
  size_t number = 0;
  if (sigil == 0 || std::from_chars(line.begin() + sigil, line.end(), number).ec != std::errc()) return std::nullopt;
  return number;
}

/// Decides which of the baseline's numbers each of the candidate's locals gets.
class Renumbering {
 public:
  Renumbering(std::string_view baseline, std::string_view candidate)
      : old_(split_lines(baseline)), new_(split_lines(candidate)), taken_(old_.size()) {
    const auto shape = [](const std::vector<std::string_view>& lines) {
      std::string text;
      for (const std::string_view line : lines) text.append(without_numbers(line)).push_back('\n');
      return text;
    };
    const std::vector<Hunk> hunks = changed_lines(shape(old_), shape(new_));
    pair_unchanged(hunks);
    pair_moved(hunks);
    for (const Hunk& hunk : hunks) pair_edited(hunk);
  }

  std::string renumbered_candidate() {
    size_t fresh = old_.size();
    std::string text;
    for (const std::string_view line : new_) {
      text += map_locals(line, [&](size_t number) {
        const auto [known, added] = numbers_.try_emplace(number, fresh);
        if (added) ++fresh;
        return std::to_string(known->second);
      });
      text += '\n';
    }
    return text;
  }

 private:
  void pair(size_t old_line, size_t new_line) {
    const auto old_number = defined_by(old_[old_line]);
    const auto new_number = defined_by(new_[new_line]);
    if (!old_number || !new_number || *old_number >= taken_.size() || taken_[*old_number]) return;
    taken_[*old_number] = numbers_.try_emplace(*new_number, *old_number).second;
  }

  void pair_unchanged(const std::vector<Hunk>& hunks) {
    size_t old_line = 0;
    size_t new_line = 0;
    for (const Hunk& hunk : hunks) {
      while (old_line < hunk.old_start) pair(old_line++, new_line++);
      old_line += hunk.old_count;
      new_line += hunk.new_count;
    }
    while (old_line < old_.size()) pair(old_line++, new_line++);
  }

  /// Pairs lines of the hunks that have equal keys, in order. The keys of later lines may depend on earlier pairs.
  template <class OldKey, class NewKey>
  void pair_by(const std::vector<Hunk>& hunks, OldKey old_key, NewKey new_key) {
    std::unordered_map<std::string, std::vector<size_t>> waiting;  // The first line is last.
    for (const Hunk& hunk : std::views::reverse(hunks))
      for (size_t line = hunk.old_start + hunk.old_count; line-- > hunk.old_start;)
        if (const auto number = defined_by(old_[line]); number && *number < taken_.size() && !taken_[*number])
          waiting[old_key(old_[line])].push_back(line);
    for (const Hunk& hunk : hunks) {
      for (size_t line = hunk.new_start; line < hunk.new_start + hunk.new_count; ++line) {
        if (const auto number = defined_by(new_[line]); !number || numbers_.contains(*number)) continue;
        const auto twins = waiting.find(new_key(new_[line]));
        if (twins == waiting.end() || twins->second.empty()) continue;
        pair(twins->second.back(), line);
        twins->second.pop_back();
      }
    }
  }

  /// The same computation on the same values, in another place.
  void pair_moved(const std::vector<Hunk>& hunks) {
    const auto computation = [](std::string_view line) { return line.substr(std::min(line.size(), line.find('='))); };
    pair_by(
        hunks, [&](std::string_view line) { return std::string(computation(line)); },
        [&](std::string_view line) {
          if (computation(line).empty()) return std::string("label");
          return map_locals(computation(line), [&](size_t number) {
            return numbers_.contains(number) ? std::to_string(numbers_[number]) : "?";
          });
        });
  }

  /// The same kind of instruction, in the same place.
  void pair_edited(const Hunk& hunk) {
    const auto opcode = [](std::string_view line) { return std::string(opcode_of(line)); };
    pair_by({hunk}, opcode, opcode);
  }

  std::vector<std::string_view> old_, new_;
  std::vector<bool> taken_;
  std::unordered_map<size_t, size_t> numbers_;
};

}  // namespace

std::vector<std::string_view> split_lines(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(text.size(), lines.back().size() + 1));
  }
  return lines;
}

std::string without_numbers(std::string_view line) {
  return map_locals(line, [](size_t) { return ""; });
}

std::string_view opcode_of(std::string_view line) {
  if (!line.starts_with("  ")) return {};
  line.remove_prefix(2);
  while (line.starts_with('%') || line.starts_with('$')) line.remove_prefix(std::min(line.size(), line.find(' ') + 3));
  for (const std::string_view marker : {"tail ", "musttail ", "notail "})
    if (line.starts_with(marker)) line.remove_prefix(marker.size());
  return line.substr(0, line.find(' '));
}

std::string diff_listings(std::string_view baseline, std::string_view candidate) {
  return unified_diff(baseline, Renumbering(baseline, candidate).renumbered_candidate());
}

}  // namespace pipediff
