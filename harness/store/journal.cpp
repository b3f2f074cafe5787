// A record is its length in eight bytes, then a compressed frame.
#include "store/journal.h"

#include <fcntl.h>
#include <sys/file.h>

#include "model/error.h"
#include "store/compression.h"

namespace pipediff {
namespace {

constexpr std::chrono::hours lifetime(24);

Descriptor open_alone(const fs::path& path, int flags) {
  Descriptor file(open(path.c_str(), flags | O_RDWR | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0666));
  return file && flock(file.get(), LOCK_EX | LOCK_NB) == 0 ? std::move(file) : Descriptor();
}

void remove_expired(const fs::path& folder) {
  std::error_code gone;
  for (auto entry = fs::directory_iterator(folder, gone); entry != fs::end(entry); entry.increment(gone))
    if (entry->last_write_time(gone) < fs::file_time_type::clock::now() - lifetime)
      if (const Descriptor unused = open_alone(*entry, 0)) unlink(entry->path().c_str());
}

}  // namespace

Journal::Journal(const fs::path& folder, const CacheKey& key) : path_(folder / key.digest()) {
  std::error_code unwritable;
  fs::create_directories(folder, unwritable);
  remove_expired(folder);
  file_ = open_alone(path_, O_CREAT);
}

void Journal::replay(const std::function<void(std::string_view)>& take) {
  const off_t end = lseek(file_.get(), 0, SEEK_END);
  off_t start = 0;
  for (off_t size = 0;
       pread(file_.get(), &size, sizeof size, start) == sizeof size && size > 0 && size < end - start;) {
    std::string frame(size, '\0');
    if (pread(file_.get(), frame.data(), size, start + off_t{sizeof size}) != size) break;
    const std::optional<std::string> record = decompress(frame);
    if (!record) break;
    take(*record);
    start += off_t{sizeof size} + size;
  }
  if (start < end) std::ignore = ftruncate(file_.get(), start);
}

void Journal::append(std::string_view record) {
  if (!file_) return;
  const std::string frame = compress(record);
  const off_t size = std::ssize(frame);
  const off_t end = lseek(file_.get(), 0, SEEK_END);
  if (!write_all(file_, std::string(reinterpret_cast<const char*>(&size), sizeof size) + frame))
    std::ignore = ftruncate(file_.get(), end);
}

void Journal::clear() {
  if (file_ && ftruncate(file_.get(), 0) != 0)
    throw Error("cannot empty '{}': {}; remove it, or use --no-cache", path_.string(), system_message());
}

void Journal::remove() {
  // Another process may have opened it already, and get the lock next.
  clear();
  if (file_) unlink(path_.c_str());
  file_ = Descriptor();
}

}  // namespace pipediff
