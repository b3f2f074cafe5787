#pragma once

#include "run/worker_process.h"

namespace pipediff {

/// Valgrind translates code when it first runs, and a forked copy starts with its parent's translations. So the root
/// compiles a sample once, instead of every copy translating LLVM afresh.
void warm_up(WorkerProcess& root, const Variant& variant);

}  // namespace pipediff
