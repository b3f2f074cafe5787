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
  madvise(heap_start, page_start(sbrk(0)) - heap_start, MADV_POPULATE_WRITE);

  std::minstd_rand random(seed);
  static std::array<void* volatile, 64> blocks;
  for (auto& block : blocks) block = malloc(16 << (random() % 8) | random() % 256);
  for (auto& block : blocks)
    if (random() % 2 == 0) free(block);
}

}  // namespace pipediff
