#include "run/capacity.h"

#include <sys/resource.h>

#include <algorithm>
#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>
#include <fstream>

#include "run/lane.h"

namespace pipediff {
namespace {

constexpr int64_t reserved_bytes = 256 << 20;  // For the driver, and LLVM's code, which all workers share.
constexpr int64_t least_lane_bytes = 256 << 20;
constexpr int64_t process_bytes_per_bitcode_byte = 120;

using Words = std::vector<std::string>;

Words split(const std::string& text, const char* separator) {
  Words words;
  return boost::split(words, text, boost::is_any_of(separator));
}

Words lines_of(const fs::path& path) {
  std::ifstream file(path);
  Words lines;
  for (std::string line; std::getline(file, line);) lines.push_back(line);
  return lines;
}

/// Those at its start. "max" and -1 stand for no limit, and end the list.
std::vector<int64_t> limits_in(const fs::path& path) {
  std::ifstream file(path);
  std::vector<int64_t> numbers;
  for (int64_t number = 0; file >> number && number > 0;) numbers.push_back(number);
  return numbers;
}

/// The kernel writes a space in a mount's path as \040.
fs::path unescaped(std::string path) {
  for (size_t at = 0; (at = path.find('\\', at)) < path.size() && at + 3 < path.size(); ++at)
    path.replace(at, 4, 1, static_cast<char>(std::strtol(path.substr(at + 1, 3).c_str(), nullptr, 8)));
  return path;
}

void apply_limits(Capacity& capacity, const fs::path& group) {
  for (const char* name : {"memory.max", "memory.high", "memory.limit_in_bytes"})
    for (const int64_t bytes : limits_in(group / name)) capacity.memory_bytes = std::min(capacity.memory_bytes, bytes);
  std::vector<int64_t> quota_and_period;
  for (const char* name : {"cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"})
    std::ranges::copy(limits_in(group / name), std::back_inserter(quota_and_period));
  if (quota_and_period.size() == 2)
    capacity.cores =
        static_cast<int>(std::min<int64_t>(capacity.cores, (quota_and_period[0] - 1) / quota_and_period[1] + 1));
}

/// Whether a line of /proc/self/mountinfo mounts the hierarchy of these controllers; version 2 lists none.
bool mounts(const Words& mount, const std::string& controllers) {
  const auto type = std::ranges::find(mount, "-");
  if (type - mount.begin() < 6 || mount.end() - type < 4) return false;
  if (controllers.empty()) return type[1] == "cgroup2";
  return type[1] == "cgroup" && std::ranges::count(split(type[3], ","), split(controllers, ",")[0]) != 0;
}

}  // namespace

int Capacity::jobs() const {
  return static_cast<int>(std::clamp<int64_t>((memory_bytes - reserved_bytes) / least_lane_bytes, 1, cores));
}

Capacity within_control_groups(Capacity machine, const fs::path& root) {
  const Words memberships = lines_of(root / "proc/self/cgroup");
  for (const std::string& line : lines_of(root / "proc/self/mountinfo")) {
    if (line.find(" - cgroup") == std::string::npos) continue;
    const Words mount = split(line, " ");
    for (const std::string& membership : memberships) {
      const Words parts = split(membership, ":");
      if (parts.size() < 3 || !mounts(mount, parts[1])) continue;
      // A container may see only its own part of the hierarchy.
      const fs::path group = membership.substr(parts[0].size() + parts[1].size() + 2);
      const fs::path below = group.lexically_relative(unescaped(mount[3]));
      if (below.empty() || *below.begin() == "..") continue;
      fs::path folder = root / unescaped(mount[4]).relative_path();
      apply_limits(machine, folder);
      for (const fs::path& step : below)
        if (step != ".") apply_limits(machine, folder /= step);
    }
  }
  return machine;
}

const Capacity& own_capacity() {
  static const Capacity capacity =
      within_control_groups({static_cast<int>(usable_cores().size()), sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE)});
  return capacity;
}

void raise_limit_on_open_files() {
  constexpr rlim_t plenty = 1 << 16;  // Children inherit it, and some close every descriptor in turn.
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = std::clamp(plenty, files.rlim_cur, files.rlim_max);
  setrlimit(RLIMIT_NOFILE, &files);
}

MemoryGate::MemoryGate(const Capacity& capacity)
    : all_bytes_(std::max<int64_t>(1, capacity.memory_bytes - reserved_bytes)), free_bytes_(all_bytes_) {}

void MemoryGate::run(int64_t bitcode_bytes, size_t sides, const std::function<void()>& work) {
  const int64_t processes = static_cast<int64_t>(sides) + 1;
  const int64_t needed =
      std::min(all_bytes_, std::max(least_lane_bytes, processes * process_bytes_per_bitcode_byte * bitcode_bytes));
  {
    // Small modules must not keep overtaking a large one.
    const std::scoped_lock turn(queue_);
    std::unique_lock lock(mutex_);
    freed_.wait(lock, [&] { return free_bytes_ >= needed; });
    free_bytes_ -= needed;
  }
  const auto give_back = [&](MemoryGate*) {
    const std::scoped_lock lock(mutex_);
    free_bytes_ += needed;
    freed_.notify_all();
  };
  const std::unique_ptr<MemoryGate, decltype(give_back)> taken(this, give_back);
  work();
}

}  // namespace pipediff
