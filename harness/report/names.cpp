#include "report/names.h"

#include <fmt/core.h>

#include <boost/algorithm/string/replace.hpp>
#include <boost/nowide/utf/utf.hpp>

#include "report/text.h"

namespace pipediff {

std::string plain_text(std::string_view text, bool multiline) {
  namespace utf = boost::nowide::utf;
  std::string valid;
  for (const char* next = text.begin(); next != text.end();) {
    const char* const start = next;
    const utf::code_point letter = utf::utf_traits<char>::decode(next, text.end());
    const bool malformed = letter == utf::illegal || letter == utf::incomplete;
    if (malformed) next = start + 1;
    valid += malformed || letter == 0xFFFE || letter == 0xFFFF ? "\uFFFD" : std::string_view(start, next);
  }
  return printable(valid, multiline);
}

std::string html_text(std::string text) {
  for (const auto& [letter, entity] : {std::pair("&", "&amp;"), {"<", "&lt;"}, {">", "&gt;"}, {"\"", "&quot;"}})
    boost::replace_all(text, letter, entity);
  return text;
}

std::string UniqueNames::operator()(std::string_view name) {
  constexpr size_t longest = 240;  // LNT takes 256.
  const std::string plain = clipped(plain_text(name), longest);
  std::string unique = plain;
  for (int use = 2; !taken_.insert(unique).second; ++use) unique = fmt::format("{} ({})", plain, use);
  return unique;
}

}  // namespace pipediff
