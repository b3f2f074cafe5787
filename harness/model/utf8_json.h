#pragma once

#include <string>

namespace pipediff {

/// The text as it comes back from a JSON report, where bytes that are not UTF-8 have become U+FFFD.
std::string as_in_json(const std::string& text);

}  // namespace pipediff
