#include "fuzz/fuzz.h"
#include "store/journal.h"

namespace pipediff {

void parse(std::string_view input) {
  const CacheKey key("run");
  const fs::path file = scratch_file(key.digest(), "");
  const auto [value, damage] = two_parts(input);
  for (int copy = 0; copy < 2; ++copy) Journal(file.parent_path(), key).append(value);
  apply_damage(file, damage);
  Journal(file.parent_path(), key).replay([expected = value](std::string_view record) {
    require(record == expected, "a damaged record is lost, not misread");
  });
}

}  // namespace pipediff
