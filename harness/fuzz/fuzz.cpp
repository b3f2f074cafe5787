#include "fuzz/fuzz.h"

namespace pipediff {

void require(bool holds, std::string_view what) {
  if (!holds) throw std::logic_error(fmt::format("it does not hold that {}", what));
}

fs::path scratch_file(const fs::path& name, std::string_view content) {
  static const ScratchFolder folder;
  write_file(folder.path() / name, content, Durability::disposable);
  return folder.path() / name;
}

std::pair<std::string_view, std::string_view> two_parts(std::string_view input) {
  const size_t split = input.find('\f');
  return {input.substr(0, split), split == std::string_view::npos ? "" : input.substr(split + 1)};
}

void apply_damage(const fs::path& file, std::string_view damage) {
  std::string bytes = read_file(file);
  bytes.resize(std::max(bytes.size(), damage.size()));
  for (size_t i = 0; i < damage.size(); ++i) bytes[i] ^= damage[i];
  write_file(file, bytes, Durability::disposable);
}

}  // namespace pipediff

extern "C" int LLVMFuzzerTestOneInput(const char* data, size_t size) try {
  pipediff::parse({data, size});
  return 0;
} catch (const pipediff::Error&) {
  return 0;
}
