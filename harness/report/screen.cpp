#include "report/screen.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "report/text.h"

namespace pipediff {

std::string Screen::paint(std::string_view text, Colour colour) const {
  static constexpr std::array codes{0, 1, 2, 31, 32, 33, 36};
  if (!colours || colour == Colour::plain || text.empty()) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", codes.at(static_cast<size_t>(colour)), text);
}

std::string table_text(const std::vector<Row>& rows, std::string_view alignment, const Screen& screen) {
  constexpr size_t gap = 2;
  constexpr size_t narrowest_name = 12;
  std::vector<size_t> widths(alignment.size());
  for (const Row& row : rows)
    for (size_t i = 0; i < row.size(); ++i)
      widths[i] = std::max(widths[i], std::min(screen.width, text_width(printable(row[i].text))));
  for (size_t total = std::reduce(widths.begin(), widths.end()) + gap * widths.size(); total > screen.width; --total) {
    size_t* widest = nullptr;
    for (size_t i = 0; i < widths.size(); ++i)
      if (alignment[i] == 'n' && widths[i] > (widest != nullptr ? *widest : narrowest_name)) widest = &widths[i];
    if (widest != nullptr) --*widest;
  }

  std::string text;
  for (const Row& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string cell = clipped(printable(row[i].text), widths[i]);
      const size_t padding = widths[i] - text_width(cell);
      text.append(gap + (alignment[i] == 'r' ? padding : 0), ' ')
          .append(screen.paint(cell, row[i].colour))
          .append(alignment[i] == 'r' ? 0 : padding, ' ');
    }
    text.erase(text.find_last_not_of(' ') + 1).push_back('\n');
  }
  return text;
}

}  // namespace pipediff
