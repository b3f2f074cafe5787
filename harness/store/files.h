#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "model/descriptor.h"
#include "model/sink.h"
#include "store/interrupt.h"

namespace pipediff {

namespace fs = std::filesystem;

/// Files over this size are refused unread.
constexpr int64_t largest_file = int64_t{2} << 30;

std::string read_file(const fs::path& path);
std::string read_all(const Descriptor& file, const fs::path& name);

enum class Durability { synced, disposable };

/// Readers see the old content or the new, never a part. Missing folders are made.
void write_file(const fs::path& path, std::string_view content, Durability durability = Durability::synced);

/// Likewise, for content that is too large to hold.
void stream_file(const fs::path& path, const std::function<void(const Sink&)>& produce,
                 Durability durability = Durability::synced);

/// If it fails, `errno` says why.
bool write_all(const Descriptor& file, std::string_view content);

/// Fails now, rather than after a long run, if `write_file` would.
void check_writable(const fs::path& path);

/// Excludes other processes until the descriptor closes.
Descriptor lock_file(const fs::path& path);

/// A new folder that is removed with all that it holds, even after an interrupt.
class ScratchFolder {
 public:
  ScratchFolder();
  const fs::path& path() const { return path_; }

 private:
  fs::path path_;
  std::optional<Undo> removal_;
};

}  // namespace pipediff
