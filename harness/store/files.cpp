#include "store/files.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <random>

#include "model/error.h"

namespace pipediff {
namespace {

[[noreturn]] void fail_to_write(const fs::path& path) {
  throw Error("cannot write '{}': {}; choose another place, or make room there", path.string(), system_message());
}

void fill(const Descriptor& file, const fs::path& path, const std::function<void(const Sink&)>& produce) {
  constexpr size_t block = 1 << 16;
  if (!file) fail_to_write(path);
  std::string pending;
  produce([&](std::string_view piece) {
    if (pending.size() + piece.size() < block)
      pending += piece;
    else if (write_all(file, pending) && write_all(file, piece))
      pending.clear();
    else
      fail_to_write(path);
  });
  if (!write_all(file, pending)) fail_to_write(path);
}

// A pipe or a device, such as /dev/stdout, must not be replaced.
bool is_stream(const fs::path& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored) || path.string().starts_with("/dev/fd/") || path == "/dev/stdout";
}

void make_parent(const fs::path& path) {
  std::error_code ignored;  // Opening the file will say what is wrong.
  fs::create_directories(path.parent_path(), ignored);
}

}  // namespace

std::string read_all(const Descriptor& file, const fs::path& name) {
  struct stat status{};
  fstat(file.get(), &status);
  std::string content;
  std::array<char, 1 << 16> block;
  while (std::max<int64_t>(status.st_size, std::ssize(content)) <= largest_file) {
    content.reserve(status.st_size);
    const ssize_t count = TEMP_FAILURE_RETRY(read(file.get(), block.data(), block.size()));
    if (count < 0) throw Error("cannot read '{}': {}", name.string(), system_message());
    if (count == 0) return content;
    content.append(block.data(), count);
  }
  throw Error("'{}' is larger than the limit of {} GiB; split it", name.string(), largest_file >> 30);
}

std::string read_file(const fs::path& path) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!file) throw Error("cannot read '{}': {}; check the path and its permissions", path.string(), system_message());
  return read_all(file, path);
}

bool write_all(const Descriptor& file, std::string_view content) {
  while (file && !content.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(write(file.get(), content.data(), content.size()));
    if (written < 0) return false;
    content.remove_prefix(written);
  }
  return static_cast<bool>(file);
}

void write_file(const fs::path& path, std::string_view content, Durability durability) {
  stream_file(path, [&](const Sink& sink) { sink(content); }, durability);
}

void stream_file(const fs::path& path, const std::function<void(const Sink&)>& produce, Durability durability) {
  if (is_stream(path)) return fill(Descriptor(open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC)), path, produce);
  std::error_code ignored;
  const fs::path target = fs::is_symlink(path, ignored) ? fs::weakly_canonical(path) : path;
  make_parent(target);
  // Machines that share a folder have thread numbers in common.
  static const unsigned process_mark = std::random_device()();
  const fs::path temporary = target.parent_path() / fmt::format(".pipediff-{:x}-{}.tmp", process_mark, gettid());
  auto until_it_can_be_undone = defer_interrupts();
  const Undo removal([&] { unlink(temporary.c_str()); });
  const Descriptor file(open(temporary.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666));
  until_it_can_be_undone.unlock();
  fill(file, path, produce);
  if ((durability == Durability::synced && fsync(file.get()) != 0) || rename(temporary.c_str(), target.c_str()) != 0)
    fail_to_write(path);
}

void check_writable(const fs::path& path) {
  if (is_stream(path)) return;
  make_parent(path);
  if (std::error_code ignored; fs::is_directory(path, ignored))
    throw Error("'{}' is a folder; name a file in it", path.string());
  if (access((fs::absolute(path).parent_path() / ".").c_str(), W_OK) != 0) fail_to_write(path);
}

Descriptor lock_file(const fs::path& path) {
  make_parent(path);
  Descriptor file(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (!file || TEMP_FAILURE_RETRY(flock(file.get(), LOCK_EX)) != 0) fail_to_write(path);
  return file;
}

ScratchFolder::ScratchFolder() {
  std::string name = fs::temp_directory_path() / "pipediff-XXXXXX";
  const auto lock = defer_interrupts();
  if (mkdtemp(name.data()) == nullptr) fail_to_write(name);
  path_ = name;
  removal_.emplace([this] {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  });
}

}  // namespace pipediff
