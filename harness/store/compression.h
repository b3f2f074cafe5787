#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace pipediff {

/// One zstd frame, with a checksum.
std::string compress(std::string_view bytes);

/// Nothing if the frame is damaged.
std::optional<std::string> decompress(std::string_view frame);

}  // namespace pipediff
