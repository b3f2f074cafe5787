// This process's memory: how much it has used, and the state that it is in when work starts.
#pragma once

#include <sys/resource.h>

#include <cstdint>

namespace pipediff {

int64_t peak_resident_bytes();

/// Call once, at the start.
void note_heap_start();

/// Takes the copy-on-write faults of a fresh fork now, or else the first pass to touch a page would pay for it.
/// Then shuffles the free memory, so that a lucky layout lasts one round and shows up in the interval as noise.
void prepare_heap_for_timing(uint64_t seed);

/// Constants and metadata can nest deeply, and are walked recursively. LLVM itself keeps the usual stack, so that it
/// overflows where opt would.
class DeepStack {
 public:
  DeepStack();
  DeepStack(const DeepStack&) = delete;
  DeepStack& operator=(const DeepStack&) = delete;
  ~DeepStack();

 private:
  rlimit usual_{};
};

}  // namespace pipediff
