#pragma once

#include "store/files.h"

namespace pipediff {

/// Editors on Windows start UTF-8 with a byte-order mark.
std::string_view without_byte_order_mark(std::string_view text);

/// A file that a person may have saved, without that mark. One past the limit is refused unread.
std::string read_text(const fs::path& path, int64_t limit_mib = largest_file >> 20);

}  // namespace pipediff
