// Keeps the state of a process's memory from favouring one side.
#pragma once

#include <cstdint>

namespace pipediff {

int64_t peak_resident_bytes();

/// Call once, at the start.
void note_heap_start();

/// Takes the copy-on-write faults of a fresh fork now, or else the first pass to touch a page would pay for it.
/// Then shuffles the free memory, so that a lucky layout lasts one round and shows up in the interval as noise.
void prepare_heap_for_timing(uint64_t seed);

}  // namespace pipediff
