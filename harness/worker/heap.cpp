#include "worker/heap.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <random>

namespace pipediff {
namespace {

char* heap_start = nullptr;

char* page_start(void* address) {
  return static_cast<char*>(address) - reinterpret_cast<uintptr_t>(address) % sysconf(_SC_PAGESIZE);
}

}  // namespace

void note_heap_start() {
  // Field 47 of this file is where the heap begins.
  std::ifstream status("/proc/self/stat");
  std::string field;
  for (int i = 0; i < 47; ++i) status >> field;
  heap_start = reinterpret_cast<char*>(std::stoull(field));  // NOLINT(performance-no-int-to-ptr)
}

int64_t peak_resident_bytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return int64_t{usage.ru_maxrss} * 1024;
}

void prepare_heap_for_timing(uint64_t seed) {
  // Only the pages that are in use: the allocator holds far more.
  const size_t page = sysconf(_SC_PAGESIZE);
  std::vector<unsigned char> resident((page_start(sbrk(0)) - heap_start) / page);
  mincore(heap_start, resident.size() * page, resident.data());
  for (auto end = resident.begin(); end != resident.end();) {
    const auto first = std::find(end, resident.end(), 1);
    end = std::find(first, resident.end(), 0);
    madvise(heap_start + (first - resident.begin()) * page, (end - first) * page, MADV_POPULATE_WRITE);
  }

  std::minstd_rand random(seed);
  static std::array<void* volatile, 512> blocks;
  for (auto& block : blocks) block = malloc(16 << (random() % 8) | random() % 256);
  for (auto& block : blocks)
    if (random() % 2 == 0) free(block);
}

DeepStack::DeepStack() {
  constexpr rlim_t room_below_the_stack = 120 << 20;  // Linux leaves at least 128 MiB.
  getrlimit(RLIMIT_STACK, &usual_);
  const rlimit deep{std::clamp(room_below_the_stack, usual_.rlim_cur, usual_.rlim_max), usual_.rlim_max};
  setrlimit(RLIMIT_STACK, &deep);
}

DeepStack::~DeepStack() { setrlimit(RLIMIT_STACK, &usual_); }

}  // namespace pipediff
