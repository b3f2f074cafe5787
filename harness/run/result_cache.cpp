#include "run/result_cache.h"

#include "model/binary_archive.h"
#include "run/identity.h"

namespace pipediff {
namespace {

bool counts_instructions(Counter counter) { return counter == Counter::hardware || counter == Counter::valgrind; }

template <class T>
std::optional<T> decoded(const std::optional<std::string>& bytes) {
  if (!bytes) return std::nullopt;
  return decode<T>(*bytes);
}

}  // namespace

std::string ResultCache::variant_digest(Lane& lane, const Variant& variant) {
  const std::scoped_lock lock(mutex_);
  std::string& digest = variant_digests_[variant.text];
  if (!digest.empty()) return digest;

  CacheKey key = variant_key(lane, variant, [&](const fs::path& file) { return cache_.file_digest(file); });
  key.add(fmt::format("{} {} {} {}", settings_.codegen, encode(settings_.ignored), settings_.timeout_seconds,
                      settings_.memory_mib));
  return digest = key.digest();
}

std::string ResultCache::side_key(Lane& lane, const Variant& variant, const std::string& input_digest) {
  return settings_.cache ? variant_digest(lane, variant) + input_digest : "";
}

CacheKey ResultCache::result_key(const std::string& key) const {
  return CacheKey("side").add(key).add(counts_instructions(counter_) ? name_of(counter_) : "");
}

std::optional<SideResult> ResultCache::side(const std::string& key) const {
  if (!settings_.cache || settings_.spans || (counter_ != Counter::none && !counts_instructions(counter_)))
    return std::nullopt;
  return decoded<SideResult>(cache_.get(result_key(key)));
}

std::optional<Artifacts> ResultCache::artifacts(const std::string& key) const {
  return settings_.cache ? decoded<Artifacts>(cache_.get(CacheKey("artifacts").add(key))) : std::nullopt;
}

void ResultCache::store_side(const std::string& key, const SideResult& result) const {
  if (!settings_.cache || result.failure) return;
  SideResult stored{.passes = result.passes, .observation = result.observation};
  if (counts_instructions(counter_)) {
    stored.once = result.once;
    stored.rounds = {result.rounds.at(0)};
  }
  cache_.put(CacheKey("artifacts").add(key), encode(result.artifacts));
  cache_.put(result_key(key), encode(stored));
}

void ResultCache::forget_side(const std::string& key) const {
  if (settings_.cache) cache_.erase(result_key(key));
}

CacheKey ResultCache::pair_key(const Pair<std::string>& keys, bool confirmed) const {
  return CacheKey("pair")
      .add(keys.baseline)
      .add(keys.candidate)
      .add(fmt::format("{} {} {}", confirmed, settings_.blame, settings_.diffs));
}

std::optional<ModuleResult> ResultCache::pair(const Pair<std::string>& keys, bool confirmed) const {
  return settings_.cache ? decoded<ModuleResult>(cache_.get(pair_key(keys, confirmed))) : std::nullopt;
}

void ResultCache::store_pair(const Pair<std::string>& keys, bool confirmed, const ModuleResult& result) const {
  if (settings_.cache && !is_failure(result.status)) cache_.put(pair_key(keys, confirmed), encode(result));
}

}  // namespace pipediff
