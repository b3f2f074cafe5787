#include "report/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/core/demangle.hpp>
#include <cmath>

namespace pipediff {
namespace {

bool continues_character(char byte) { return (byte & 0xC0) == 0x80; }

std::string three_digits(double number, bool sign) {
  const int decimals = std::abs(number) >= 99.95 || number == 0 ? 0 : std::abs(number) >= 9.995 ? 1 : 2;
  return sign ? fmt::format("{:+.{}f}", number, decimals) : fmt::format("{:.{}f}", number, decimals);
}

std::string percent_text(double ratio) { return three_digits(100 * (ratio - 1), true) + "%"; }

std::string shell_word(const std::string& word) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("+-_./=,:@%").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  return "'" + boost::replace_all_copy(word, "'", "'\\''") + "'";
}

}  // namespace

std::string grouped(int64_t number) {
  return (number < 0 ? "-" : "") + fmt::format("{}", fmt::group_digits(std::abs(number)));
}

std::string counted(int64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(number), noun, number == 1 ? "" : "s");
}

std::string large_number(double number, bool sign) {
  if (std::abs(number) >= 1e15) return sign ? fmt::format("{:+.2e}", number) : fmt::format("{:.2e}", number);
  for (const auto& [scale, suffix] : {std::pair(1e12, " T"), {1e9, " G"}, {1e6, " M"}, {1e3, " k"}})
    if (std::abs(number) >= scale) return three_digits(number / scale, sign) + suffix;
  return three_digits(number, sign);
}

std::string cost_text(double amount, std::string_view unit, bool sign) {
  if (unit != "seconds") return large_number(amount, sign);
  if (std::abs(amount) >= 1 || amount == 0) return three_digits(amount, sign) + " s";
  return std::abs(amount) >= 1e-3 ? three_digits(amount * 1e3, sign) + " ms" : three_digits(amount * 1e6, sign) + " µs";
}

std::string mebibytes(int64_t bytes) { return grouped((bytes + (1 << 19)) >> 20) + " MiB"; }

std::string growth_text(double baseline, double candidate) {
  if (baseline == candidate) return "no change";
  return baseline == 0 ? "new" : percent_text(candidate / baseline);
}

std::string interval_text(const CostRow& row, std::string_view unit) {
  if (row.low && row.high && row.candidate != 0)
    return fmt::format("[{}, {}]", percent_text(*row.low), percent_text(*row.high));
  if (row.change_low && row.change_high)
    return fmt::format("[{}, {}]", cost_text(*row.change_low, unit, true), cost_text(*row.change_high, unit, true));
  return "";
}

std::string demangled(const std::string& symbol) {
  return symbol.starts_with("_Z") ? boost::core::demangle(symbol.c_str()) : symbol;
}

std::string printable(std::string_view text, bool multiline) {
  std::string shown;
  for (const char letter : text) {
    const bool is_control = (letter >= 0 && letter < ' ') || letter == '\x7F';
    shown += is_control && !(multiline && letter == '\n') ? fmt::format("\\x{:02x}", letter) : std::string(1, letter);
  }
  return shown;
}

size_t text_width(std::string_view text) { return text.size() - std::ranges::count_if(text, continues_character); }

std::string clipped(std::string_view text, size_t width) {
  if (text_width(text) <= width) return std::string(text);
  size_t end = 0;
  for (size_t characters = 0; continues_character(text[end]) || ++characters < width;) ++end;
  return std::string(text.substr(0, end)) + "…";
}

std::string shell_command(const std::vector<std::string>& arguments) {
  std::vector<std::string> words;
  std::ranges::transform(arguments, std::back_inserter(words), shell_word);
  return fmt::format("{}", fmt::join(words, " "));
}

std::vector<std::string> repeat_arguments(std::string_view verb, const Comparison& comparison,
                                          const ModuleResult& module) {
  std::vector<std::string> arguments{"pipediff", std::string(verb), module.input};
  if (module.more_inputs) arguments.insert(arguments.end(), module.more_inputs->begin(), module.more_inputs->end());
  if (std::ranges::count(comparison.options, "--program") == 0 && module.input != module.name &&
      !module.input.ends_with("/" + module.name))
    arguments.insert(arguments.end(), {"--module", module.name});
  const bool extends = comparison.candidate.starts_with(comparison.baseline + " ");
  if (comparison.baseline != "default<O2>") arguments.insert(arguments.end(), {"-b", comparison.baseline});
  arguments.insert(arguments.end(), {"-c", extends ? "+" + comparison.candidate.substr(comparison.baseline.size() + 1)
                                                   : comparison.candidate});
  arguments.insert(arguments.end(), comparison.options.begin(), comparison.options.end());
  return arguments;
}

std::string place_text(const Failure& failure) {
  return (failure.pass ? " in " + failure.position.value_or(*failure.pass) : "") +
         (failure.function ? " on " + demangled(*failure.function) : "");
}

std::string failure_text(const ModuleResult& module) {
  const Failure& failure = module.failure.value();
  if (module.status == Status::unreadable && failure.side == Side::both) return "unreadable";
  return fmt::format("{} ({}){}", name_of(module.status),
                     failure.side == Side::both ? "both sides" : name_of(failure.side), place_text(failure));
}

}  // namespace pipediff
