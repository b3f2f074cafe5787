#include "model/error.h"

#include <algorithm>
#include <cerrno>
#include <numeric>
#include <system_error>

namespace pipediff {
namespace {

size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i < row.size(); ++i) {
      const size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string system_message() { return std::generic_category().message(errno); }

std::string nearest_name(std::string_view wrong, const std::vector<std::string>& valid) {
  const auto nearest =
      std::ranges::min_element(valid, {}, [&](const std::string& name) { return edit_distance(wrong, name); });
  return nearest == valid.end() ? "" : *nearest;
}

std::string unknown_name(std::string_view kind, std::string_view wrong, const std::vector<std::string>& valid) {
  if (valid.empty()) return fmt::format("unknown {} '{}'", kind, wrong);
  return fmt::format("unknown {} '{}'; did you mean '{}'?", kind, wrong, nearest_name(wrong, valid));
}

}  // namespace pipediff
