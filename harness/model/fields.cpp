#include "model/fields.h"

namespace pipediff {

std::vector<std::string> split_identifiers(std::string_view list, char joiner) {
  std::vector<std::string> names(1);
  for (const char letter : list) {
    if (letter == ',')
      names.emplace_back();
    else if (letter != ' ')
      names.back() += letter == '_' ? joiner : letter;
  }
  return names;
}

}  // namespace pipediff
