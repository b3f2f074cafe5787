#include "model/perf_event.h"

#include <linux/perf_event.h>
#include <sys/syscall.h>

#include "model/error.h"

namespace pipediff {

Descriptor open_perf_event(Counter counter) {
  perf_event_attr event{};
  event.size = sizeof event;
  event.type = counter == Counter::hardware ? PERF_TYPE_HARDWARE : PERF_TYPE_SOFTWARE;
  event.config =
      counter == Counter::hardware ? uint64_t{PERF_COUNT_HW_INSTRUCTIONS} : uint64_t{PERF_COUNT_SW_TASK_CLOCK};
  event.exclude_kernel = 1;
  event.exclude_hv = 1;
  event.pinned = 1;  // A counter that shared its register with others would miss instructions.
  return Descriptor(static_cast<int>(syscall(SYS_perf_event_open, &event, 0, -1, -1, PERF_FLAG_FD_CLOEXEC)));
}

int64_t read_perf_event(const Descriptor& event) {
  int64_t count = 0;
  if (read(event.get(), &count, sizeof count) != sizeof count)
    throw Error("the instruction counter was taken away; stop other profilers and try again");
  return count;
}

}  // namespace pipediff
