// Lays out text for a terminal: colours, and tables that fit its width.
#pragma once

#include <string>
#include <vector>

namespace pipediff {

enum class Colour { plain, bold, faint, red, green, yellow, cyan };

struct Screen {
  bool colours = false;
  size_t width = 120;

  std::string paint(std::string_view text, Colour colour) const;
};

struct Cell {
  std::string text;
  Colour colour = Colour::plain;
};
using Row = std::vector<Cell>;

/// `alignment` has a letter for each column: 'l' left, 'r' right, or 'n' for a name, which is cut to make the table
/// fit.
std::string table_text(const std::vector<Row>& rows, std::string_view alignment, const Screen& screen);

}  // namespace pipediff
