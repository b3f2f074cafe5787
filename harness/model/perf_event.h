#pragma once

#include "model/descriptor.h"
#include "model/protocol.h"

namespace pipediff {

/// Starts counting this thread's instructions in user mode, or for Counter::software its nanoseconds.
/// On failure the descriptor is empty and `errno` says why.
Descriptor open_perf_event(Counter counter);

int64_t read_perf_event(const Descriptor& event);

}  // namespace pipediff
