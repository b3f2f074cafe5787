// How much work this machine, or the container that we are in, has room for at once.
#pragma once

#include <condition_variable>

#include "store/files.h"

namespace pipediff {

struct Capacity {
  int cores = INT32_MAX;
  int64_t memory_bytes = INT64_MAX;

  /// The modules to work on at a time; at least one.
  int jobs() const;
};

/// Lowers `machine` to the tightest limits of this process's control groups, of version 1 or 2, and of those above
/// them. /proc and /sys are looked for under `root`.
Capacity within_control_groups(Capacity machine, const fs::path& root = "/");

const Capacity& own_capacity();

/// Each worker takes three descriptors, and blaming a program keeps a worker for every module of every side.
void raise_limit_on_open_files();

/// Makes a large module wait until there is memory for it. One that is larger than all there is runs alone.
class MemoryGate {
 public:
  explicit MemoryGate(const Capacity& capacity);

  /// `bitcode_bytes` is the module's size, and `sides` the number of its variants.
  void run(int64_t bitcode_bytes, size_t sides, const std::function<void()>& work);

 private:
  const int64_t all_bytes_;
  int64_t free_bytes_;
  std::mutex queue_, mutex_;
  std::condition_variable freed_;
};

}  // namespace pipediff
