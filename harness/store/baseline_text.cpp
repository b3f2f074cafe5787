#include "store/baseline_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <set>
#include <sstream>

#include "model/error.h"
#include "store/text_file.h"

namespace pipediff {
namespace {

constexpr int baseline_format = 1;
constexpr std::string_view magic = "pipediff-baseline";
constexpr std::string_view empty_word = "%";
constexpr std::array<std::string_view, 6> count_names{"ir",          "machine",    "spills",
                                                      "stack-bytes", "text-bytes", "weighted-cost"};

using Words = std::vector<std::string>;

/// Whatever would split a word or a line becomes %XX.
std::string word(std::string_view text) {
  if (text.empty()) return std::string(empty_word);
  std::string encoded;
  for (const unsigned char letter : text)
    encoded +=
        letter <= ' ' || letter == '%' || letter == 0x7F ? fmt::format("%{:02X}", letter) : std::string(1, letter);
  return encoded;
}

/// As `word`, but a single space between two words stays.
std::string phrase(std::string_view text) {
  std::string encoded = word(text);
  for (size_t at = 1; (at = encoded.find("%20", at)) != std::string::npos && at + 3 < encoded.size(); at += 2)
    encoded.replace(at, 3, " ");
  return encoded;
}

std::string decoded(std::string_view text) {
  std::string plain;
  for (size_t i = 0; i < text.size() && text != empty_word; ++i) {
    auto letter = static_cast<unsigned char>(text[i]);
    if (letter == '%') {
      const std::string_view digits = text.substr(i + 1, 2);
      if (digits.size() != 2 || std::from_chars(digits.begin(), digits.end(), letter, 16).ptr != digits.end())
        throw Error("'{}' has a % without two hexadecimal digits", text);
      i += 2;
    }
    plain += static_cast<char>(letter);
  }
  return plain;
}

std::string difference_line(std::string_view kind, const std::string& name, const KnownDifference& difference) {
  std::string line = fmt::format("  {} {}", kind, word(name));
  if (difference.extent != "code") line += " only=" + difference.extent;
  for (const auto& [count, change] : difference.changes) line += fmt::format(" {}={:+}", count, change);
  if (difference.loses_vector_loop) line += " loses=vector-loop";
  return line + (difference.pass.empty() ? "" : " pass=" + word(difference.pass)) + "\n";
}

template <NamedEnum Enum>
Enum enumerator(std::string_view kind, const std::string& name) {
  if (const auto value = enum_named<Enum>(name)) return *value;
  throw Error("{}", unknown_name(kind, name, enum_names<Enum>()));
}

KnownDifference read_difference(const Words& words) {
  KnownDifference difference{.extent = "code"};
  for (size_t i = 2; i < words.size(); ++i) {
    const std::string key = words[i].substr(0, words[i].find('='));
    const std::string value = words[i].substr(std::min(words[i].size(), key.size() + 1));
    double change = 0;
    const char* end = value.data() + value.size();
    if (key == "pass")
      difference.pass = value;
    else if (key == "only" && (value == "codegen" || value == "details"))
      difference.extent = value;
    else if (words[i] == "loses=vector-loop")
      difference.loses_vector_loop = true;
    else if (std::ranges::count(count_names, key) != 0 && !value.empty() &&
             std::from_chars(value.data() + (value[0] == '+' ? 1 : 0), end, change).ptr == end && std::isfinite(change))
      difference.changes[key] = change;
    else
      throw Error("'{}' is not a field such as ir=+2 or pass=licm", words[i]);
  }
  return difference;
}

template <class AnyBaseline>
auto header(AnyBaseline& baseline) -> std::array<std::pair<const char*, decltype(&baseline.comparison)>, 6> {
  auto& setup = baseline.setup;
  return {{{"comparison", &baseline.comparison},
           {"baseline", &setup.variants.baseline},
           {"candidate", &setup.variants.candidate},
           {"baseline-llvm", &setup.llvm.baseline},
           {"candidate-llvm", &setup.llvm.candidate},
           {"target", &setup.target}}};
}

class Reader {
 public:
  void take(const Words& words) {
    const std::string& key = words[0];
    if (keys.contains("end")) throw Error("there is more after 'end'");
    const bool is_first = keys.empty();
    keys.insert(key);
    if (key == "end" && !is_first) return;
    if (is_first) {
      if (words != Words{std::string(magic), "1"}) throw Error("it does not start with '{} 1'", magic);
    } else if (key == "options") {
      baseline.setup.options.assign(words.begin() + 1, words.end());
    } else if (std::string* field = header_field(key); field != nullptr && words.size() > 1) {
      *field = fmt::format("{}", fmt::join(words.begin() + 1, words.end(), " "));
    } else if (key == "module" && words.size() == 3) {
      const auto [entry, added] = baseline.modules.try_emplace(words[1], KnownModule{words[2]});
      if (!added) throw Error("the module '{}' is there twice", words[1]);
      module_ = &entry->second;
    } else if (module_ != nullptr && key == "failure" && (words.size() == 3 || words.size() == 4)) {
      module_->failure = {enumerator<Status>("failure", words[1]), enumerator<Side>("side", words[2]),
                          words.size() == 4 ? words[3] : ""};
    } else if (module_ != nullptr && (key == "function" || key == "global") && words.size() > 1) {
      (key == "global" ? module_->globals : module_->functions)[words[1]] = read_difference(words);
    } else {
      throw Error("this '{}' line is not one of a baseline", key);
    }
  }

  Baseline baseline;
  std::set<std::string> keys;  ///< The first words of the lines so far.

 private:
  std::string* header_field(const std::string& key) {
    for (const auto& [name, field] : header(baseline))
      if (key == name) return field;
    return nullptr;
  }

  KnownModule* module_ = nullptr;
};

std::istringstream stream_of(std::string_view text) {
  return std::istringstream(std::string(without_byte_order_mark(text)));
}

}  // namespace

std::string baseline_to_text(const Baseline& baseline) {
  std::string text = fmt::format("{} {}\n", magic, baseline_format);
  for (const auto& [name, field] : header(baseline)) text += fmt::format("{} {}\n", name, phrase(*field));
  text += "options";
  for (const std::string& option : baseline.setup.options) text += " " + word(option);
  text += "\n\n";
  for (const auto& [name, module] : baseline.modules) {
    text += fmt::format("module {} {}\n", word(name), word(module.input));
    if (const auto& failure = module.failure)
      text += fmt::format("  failure {} {}{}\n", name_of(failure->status), name_of(failure->side),
                          failure->pass.empty() ? "" : " " + word(failure->pass));
    for (const auto& [symbol, difference] : module.functions) text += difference_line("function", symbol, difference);
    for (const auto& [symbol, difference] : module.globals) text += difference_line("global", symbol, difference);
  }
  return text + "end\n";
}

void refuse_newer_baseline(std::string_view text, const std::string& source) {
  std::string first;
  int64_t format = 0;
  stream_of(text) >> first >> format;
  if (first == magic && format > baseline_format)
    throw Error("'{}' has baseline format {}, and this pipediff reads up to {}; upgrade pipediff", source, format,
                baseline_format);
}

Baseline baseline_from_text(std::string_view text, const std::string& source) {
  refuse_newer_baseline(text, source);
  Reader reader;
  std::istringstream lines = stream_of(text);
  int number = 0;
  try {
    for (std::string line; std::getline(lines, line);) {
      ++number;
      std::istringstream stream(line);
      Words words;
      for (std::string next; stream >> next;) words.push_back(decoded(next));
      if (!words.empty()) reader.take(words);
    }
    if (!reader.keys.contains("end")) throw Error("it stops before its 'end' line");
    for (const auto& [name, field] : header(reader.baseline))
      if (!reader.keys.contains(name)) throw Error("it has no '{}' line", name);
  } catch (const Error& error) {
    throw Error("{}:{}: {}; mend the file, or write it anew with `pipediff baseline record`", source, number,
                error.what());
  }
  return std::move(reader.baseline);
}

}  // namespace pipediff
