#include "store/spool.h"

#include <fcntl.h>

#include "model/error.h"
#include "store/files.h"

namespace pipediff {
namespace {

// So that a small run needs no disk.
constexpr size_t most_in_memory = 4 << 20;

}  // namespace

LongText Spool::keep(std::string text) {
  if (bytes_in_memory_ + text.size() <= most_in_memory) {
    bytes_in_memory_ += text.size();
    return text;
  }
  if (!file_) {
    const ScratchFolder folder;
    file_ = std::make_shared<Descriptor>(open((folder.path() / "spool").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  }
  if (!write_all(*file_, text))
    throw Error("cannot write to '{}': {}; make room there, or set TMPDIR", fs::temp_directory_path().string(),
                system_message());
  const size_t start = std::exchange(bytes_in_file_, bytes_in_file_ + text.size());
  return LongText([file = file_, start, size = text.size()] {
    std::string stored(size, '\0');
    if (pread(file->get(), stored.data(), size, static_cast<off_t>(start)) != std::ssize(stored))
      throw Error("cannot read a temporary file back: {}", system_message());
    return stored;
  });
}

}  // namespace pipediff
