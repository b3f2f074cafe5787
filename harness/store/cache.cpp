// An entry is one zstd frame with a checksum. It holds the key's digest, then the value.
#include "store/cache.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <memory>
#include <vector>

#include "model/error.h"
#include "store/compression.h"

namespace pipediff {
namespace {

constexpr int64_t default_limit_mib = 2048;
constexpr int64_t disk_block = 4096;
constexpr size_t digest_length = 32;

std::string hexadecimal(XXH128_hash_t hash) { return fmt::format("{:016x}{:016x}", hash.high64, hash.low64); }

int64_t size_on_disk(int64_t bytes) { return (bytes + disk_block - 1) / disk_block * disk_block; }

// In blocks, since a build of LLVM with debug info is gigabytes.
std::string streamed_digest(const fs::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(), XXH3_freeState);
  XXH3_128bits_reset(state.get());
  std::array<char, 1 << 16> block;
  ssize_t count = 0;
  while ((count = read(file.get(), block.data(), block.size())) > 0)
    XXH3_128bits_update(state.get(), block.data(), count);
  return count == 0 ? hexadecimal(XXH3_128bits_digest(state.get())) : "";
}

const char* variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : nullptr;
}

}  // namespace

std::string content_digest(std::string_view bytes) { return hexadecimal(XXH3_128bits(bytes.data(), bytes.size())); }

CacheKey& CacheKey::add(std::string_view part) {
  parts_.append(std::to_string(part.size())).append(":").append(part);
  return *this;
}

fs::path user_cache_folder() {
  if (const char* base = variable("XDG_CACHE_HOME")) return fs::path(base) / "pipediff";
  if (const char* home = variable("HOME")) return fs::path(home) / ".cache" / "pipediff";
  throw Error("there is no place for the cache; set HOME or XDG_CACHE_HOME");
}

std::string file_stamp(const fs::path& path) {
  struct stat status{};
  stat(path.c_str(), &status);
  return fmt::format("{} {} {} {} {}.{}", path.string(), status.st_dev, status.st_ino, status.st_size,
                     status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

Cache Cache::of_user() {
  int64_t limit_mib = default_limit_mib;
  if (const char* setting = variable("PIPEDIFF_CACHE_MIB")) {
    const std::string_view text(setting);
    if (std::from_chars(text.begin(), text.end(), limit_mib).ptr != text.end() || limit_mib < 1 || limit_mib > 1 << 30)
      throw Error("PIPEDIFF_CACHE_MIB is '{}'; set it to a whole number of MiB", text);
  }
  const char* folder = variable("PIPEDIFF_CACHE");
  // The name is our own, because eviction deletes from this folder.
  return {(folder != nullptr ? fs::path(folder) : user_cache_folder()) / "pipediff-results", limit_mib << 20};
}

fs::path Cache::path_of(const std::string& digest) const { return folder_ / digest.substr(0, 1) / digest; }

std::optional<std::string> Cache::get(const CacheKey& key) const try {
  const std::string digest = key.digest();
  const Descriptor file(open(path_of(digest).c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) return std::nullopt;
  std::optional<std::string> entry = decompress(read_all(file, digest));
  if (!entry || !entry->starts_with(digest)) return std::nullopt;
  futimens(file.get(), nullptr);  // Eviction takes the entries that were used longest ago.
  return std::move(entry->erase(0, digest_length));
} catch (const Error&) {
  return std::nullopt;
}

void Cache::put(const CacheKey& key, std::string_view value) const try {
  const std::string digest = key.digest();
  const std::string frame = compress(std::string(digest).append(value));
  // One entry must not push out all the others.
  if (size_on_disk(std::ssize(frame)) > limit_bytes_ / 4 * 3) return;
  write_file(path_of(digest), frame, Durability::disposable);
  account_for(size_on_disk(std::ssize(frame)));
} catch (const Error&) {  // NOLINT(bugprone-empty-catch): a full or read-only cache only costs time.
}

void Cache::erase(const CacheKey& key) const { unlink(path_of(key.digest()).c_str()); }

// A running total saves listing the folder after every write. It errs high, and eviction corrects it.
void Cache::account_for(int64_t bytes) const {
  const Descriptor ledger = lock_file(folder_ / "size");
  int64_t size = 0;
  const bool known = pread(ledger.get(), &size, sizeof size, 0) == sizeof size && size >= 0;
  size = known && size <= limit_bytes_ - bytes ? size + bytes : evict();
  if (pwrite(ledger.get(), &size, sizeof size, 0) != sizeof size) throw Error("{}", system_message());
}

// In two passes, so that the names of half a million entries are never in memory together.
int64_t Cache::evict() const {
  const auto for_each_entry = [&](const auto& visit) {
    std::error_code gone;
    for (auto entry = fs::recursive_directory_iterator(folder_, gone); entry != fs::end(entry); entry.increment(gone))
      if (struct stat status{}; entry.depth() == 1 && stat(entry->path().c_str(), &status) == 0)
        visit(std::tuple(status.st_mtim.tv_sec, status.st_mtim.tv_nsec, status.st_ino), size_on_disk(status.st_size),
              entry->path());
  };
  using Age = std::tuple<time_t, long, ino_t>;
  std::vector<std::pair<Age, int64_t>> entries;
  for_each_entry([&](Age used, int64_t size, const fs::path&) { entries.emplace_back(used, size); });
  std::ranges::sort(entries, std::greater());
  int64_t kept = 0;
  for (const auto& entry : entries) {
    if (kept + entry.second > limit_bytes_ / 4 * 3) {
      for_each_entry([&](Age used, int64_t, const fs::path& path) {
        if (used <= entry.first) unlink(path.c_str());
      });
      break;
    }
    kept += entry.second;
  }
  return kept;
}

std::string Cache::file_digest(const fs::path& path) const {
  constexpr off_t worth_remembering = 256 << 10;
  constexpr time_t clock_granularity = 2;  // A file written this recently could change again under the same stamp.
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || status.st_size < worth_remembering ||
      time(nullptr) - status.st_ctime < clock_granularity)
    return streamed_digest(path);
  const CacheKey key = CacheKey("file").add(file_stamp(path));
  if (auto digest = get(key)) return *digest;
  std::string digest = streamed_digest(path);
  if (!digest.empty()) put(key, digest);
  return digest;
}

}  // namespace pipediff
