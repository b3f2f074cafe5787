// Deterministic results in the cache, keyed on all that can change them. Times are never stored.
#pragma once

#include "model/settings.h"
#include "model/side_result.h"
#include "run/lane.h"
#include "store/cache.h"

namespace pipediff {

class ResultCache {
 public:
  ResultCache(const Cache& cache, const RunSettings& settings, Counter counter)
      : cache_(cache), settings_(settings), counter_(counter) {}

  /// Names one variant's result on an input.
  std::string side_key(Lane& lane, const Variant& variant, const std::string& input_digest);

  /// Nothing unless it holds all that this run measures. The bulky artifacts are stored apart, and not read.
  std::optional<SideResult> side(const std::string& key) const;
  std::optional<Artifacts> artifacts(const std::string& key) const;
  void store_side(const std::string& key, const SideResult& result) const;
  void forget_side(const std::string& key) const;

  /// What took both sides to find out: blame, diffs, and that a fresh process agrees.
  std::optional<ModuleResult> pair(const Pair<std::string>& keys, bool confirmed) const;
  void store_pair(const Pair<std::string>& keys, bool confirmed, const ModuleResult& result) const;

 private:
  std::string variant_digest(Lane& lane, const Variant& variant);
  CacheKey result_key(const std::string& key) const;
  CacheKey pair_key(const Pair<std::string>& keys, bool confirmed) const;

  const Cache& cache_;
  const RunSettings& settings_;
  Counter counter_;
  std::mutex mutex_;
  std::map<std::string, std::string> variant_digests_;
};

}  // namespace pipediff
