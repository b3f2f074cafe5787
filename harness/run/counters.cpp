#include "run/counters.h"

#include "model/error.h"
#include "model/perf_event.h"
#include "run/toolchain.h"

namespace pipediff {
namespace {

fs::path valgrind_tool() { return helper_folder() / "pipediff-counter"; }

}  // namespace

std::optional<std::string> counter_problem(Counter counter) {
  if (counter == Counter::valgrind) {
    if (!fs::exists(valgrind_tool()))
      return "pipediff was built without Valgrind; install valgrind and pkg-config, and build again";
    if (!find_program("valgrind")) return "Valgrind is not installed";
  } else if ((counter == Counter::hardware || counter == Counter::software) && !open_perf_event(counter)) {
    return errno == EACCES || errno == EPERM ? "not permitted; set kernel.perf_event_paranoid to 2 or less"
                                             : "this machine has none";
  }
  return std::nullopt;
}

Counter choose_counter(Measure measure) {
  if (measure != Measure::instructions) return measure == Measure::time ? Counter::cpu_time : Counter::none;
  std::vector choices{Counter::hardware, Counter::valgrind};
  if (const char* name = std::getenv("PIPEDIFF_COUNTER")) {
    const auto chosen = enum_named<Counter>(name);
    if (!chosen || *chosen < Counter::hardware)
      throw Error("PIPEDIFF_COUNTER: {}", unknown_name("counter", name, {"hardware", "valgrind", "software"}));
    choices = {*chosen};
  }
  std::string problems;
  for (const Counter counter : choices) {
    const auto problem = counter_problem(counter);
    if (!problem) return counter;
    problems += fmt::format("\n  {}: {}", name_of(counter), *problem);
  }
  throw Error("instructions cannot be counted here:{}", problems);
}

Command counted(Command command, Counter counter) {
  // Hash tables keyed on addresses would make counts vary from run to run.
  if (counter == Counter::hardware) command.arguments.insert(command.arguments.begin(), {"setarch", "-R"});
  if (counter == Counter::valgrind) {
    command.arguments.insert(
        command.arguments.begin(),
        {valgrind_tool(), "--tool=pipediff-counter", "--quiet", "--command-line-only=yes", "--vgdb=no",
         "--run-libc-freeres=no", "--run-cxx-freeres=no", "--read-inline-info=no", "--px-default=sp-at-mem-access"});
    command.environment["VALGRIND_LAUNCHER"] = find_program("valgrind").value_or("valgrind");
  }
  return command;
}

double slowdown_of(Counter counter) { return counter == Counter::valgrind ? 30 : counter >= Counter::hardware ? 3 : 1; }

}  // namespace pipediff
