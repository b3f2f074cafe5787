#include "store/text_file.h"

#include "model/error.h"

namespace pipediff {

std::string_view without_byte_order_mark(std::string_view text) {
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  return text.substr(text.starts_with(mark) ? mark.size() : 0);
}

std::string read_text(const fs::path& path, int64_t limit_mib) {
  std::error_code no_size;
  if (const auto size = static_cast<int64_t>(fs::file_size(path, no_size)); size > limit_mib << 20)
    throw Error("'{}' is larger than the limit of {} MiB; split it", path.string(), limit_mib);
  std::string text = read_file(path);
  text.erase(0, text.size() - without_byte_order_mark(text).size());
  return text;
}

}  // namespace pipediff
