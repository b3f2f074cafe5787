// A bounded store of results that can be made again. Whatever goes wrong in it is a miss.
#pragma once

#include "store/files.h"

namespace pipediff {

/// 32 hexadecimal digits.
std::string content_digest(std::string_view bytes);

/// Collects everything that a result depends on.
class CacheKey {
 public:
  explicit CacheKey(std::string_view kind) { add(kind); }

  CacheKey& add(std::string_view part);
  std::string digest() const { return content_digest(parts_); }

 private:
  std::string parts_;
};

/// $XDG_CACHE_HOME/pipediff, or ~/.cache/pipediff.
fs::path user_cache_folder();

/// Identifies a file's state without reading it. Unlike the modification time alone, it cannot be set back.
std::string file_stamp(const fs::path& path);

class Cache {
 public:
  Cache(fs::path folder, int64_t limit_bytes) : folder_(std::move(folder)), limit_bytes_(limit_bytes) {}

  /// Where $PIPEDIFF_CACHE says, or in the user's cache folder, and as large as $PIPEDIFF_CACHE_MIB says.
  static Cache of_user();

  std::optional<std::string> get(const CacheKey& key) const;
  void put(const CacheKey& key, std::string_view value) const;
  void erase(const CacheKey& key) const;

  /// The digest of a file's bytes, remembered for large files as long as they are untouched. Empty if it is unreadable.
  std::string file_digest(const fs::path& path) const;

  const fs::path& folder() const { return folder_; }

 private:
  fs::path path_of(const std::string& digest) const;
  void account_for(int64_t bytes) const;
  int64_t evict() const;

  fs::path folder_;
  int64_t limit_bytes_;
};

}  // namespace pipediff
