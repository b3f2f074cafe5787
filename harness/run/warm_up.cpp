#include "run/warm_up.h"

namespace pipediff {

void warm_up(WorkerProcess&) {}

}  // namespace pipediff
