#include "fuzz/fuzz.h"
#include "store/cache.h"

namespace pipediff {

void parse(std::string_view input) {
  const CacheKey key("entry");
  const fs::path entry = scratch_file(fs::path(key.digest().substr(0, 1)) / key.digest(), "");
  const Cache cache(entry.parent_path().parent_path(), INT64_MAX);
  const auto [value, damage] = two_parts(input);
  cache.put(key, value);
  require(cache.get(key) == value, "an entry gives its value");
  apply_damage(entry, damage);
  require(read_back([&] { return cache.get(key); }).value_or(std::string(value)) == value, "a damaged entry is a miss");
}

}  // namespace pipediff
