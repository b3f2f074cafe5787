#pragma once

#include "model/sink.h"
#include "model/timeline.h"

namespace pipediff {

/// The Trace Event Format, which Perfetto opens: a process for each module, a track for each side. Each side has
/// its own clock, which runs only during its turns. With a counter, a nanosecond stands for an instruction.
void write_perfetto_trace(const std::vector<Timeline>& timelines, const Sink& sink);

}  // namespace pipediff
