// Chooses how executed instructions are counted, and starts a worker accordingly.
#pragma once

#include "model/protocol.h"
#include "model/settings.h"
#include "run/subprocess.h"

namespace pipediff {

/// Why this counter cannot be used here; nothing if it can.
std::optional<std::string> counter_problem(Counter counter);

/// For instructions: $PIPEDIFF_COUNTER, else the hardware's if there is one, else Valgrind.
Counter choose_counter(Measure measure);

/// The command that runs `command` under the counter.
Command counted(Command command, Counter counter);

/// How much longer than usual work may take under it.
double slowdown_of(Counter counter);

}  // namespace pipediff
