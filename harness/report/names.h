// Names as files of other programs can hold them.
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace pipediff {

/// `printable`, and with U+FFFD for whatever is not UTF-8 or not allowed in XML.
std::string plain_text(std::string_view text, bool multiline = false);

std::string html_text(std::string text);

/// Readers drop or refuse a name that comes twice, and names that differ may be equal once cleaned or cut.
class UniqueNames {
 public:
  /// The name as plain text of limited length, with " (2)" after it if it was given out before.
  std::string operator()(std::string_view name);

 private:
  std::set<std::string> taken_;
};

}  // namespace pipediff
