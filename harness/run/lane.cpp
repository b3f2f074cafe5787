#include "run/lane.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <thread>

#include "run/capacity.h"
#include "run/counters.h"
#include "run/warm_up.h"

namespace pipediff {

const Server& Lane::server(const Variant& variant, Counter counter, bool fresh) {
  const Toolchain& toolchain = find_toolchain(variant.llvm);
  const RootKey root_key{&toolchain, counter == Counter::cpu_time ? Counter::none : counter, fresh};
  Server& server = servers_[{root_key, variant.flags, variant.plugins}];
  if (server.process) return server;
  Worker& root = roots_[root_key];
  if (!root) {
    // Symbols are bound once here rather than in every copy, and freed memory is kept rather than faulted in again.
    const Command command{{toolchain.worker}, {}, {{"LD_BIND_NOW", "1"}, {"TCMALLOC_RELEASE_RATE", "0"}}};
    root = std::make_shared<WorkerProcess>(counted(command, counter));
    if (counter == Counter::valgrind) warm_up(*root, variant);
  }
  const Worker process = root->fork();
  try {
    server = {process, process->call<Configured>(Configure{variant.flags, variant.plugins})};
  } catch (const Error& error) {
    throw Error("in '{}': {}", variant.text, error.what());
  }
  return server;
}

void Lane::retire(const Variant& variant) {
  std::erase_if(servers_, [&](const auto& server) { return std::get<1>(server.first) == variant.flags; });
}

std::vector<int> usable_cores() {
  cpu_set_t allowed;
  sched_getaffinity(0, sizeof allowed, &allowed);
  std::vector<int> cores;
  for (int core = 0; core < CPU_SETSIZE; ++core)
    if (CPU_ISSET(core, &allowed)) cores.push_back(core);
  std::ranges::rotate(cores, std::ranges::find(cores, sched_getcpu()));
  return cores;
}

void run_on_lanes(size_t count, int jobs, bool pinned, const std::function<void(Lane&, size_t)>& work) {
  const int room = own_capacity().jobs();  // Before any thread is pinned to one core.
  const std::vector<int> cores = usable_cores();
  std::atomic<size_t> next = 0;
  std::once_flag failed;
  std::exception_ptr failure;
  const auto serve = [&](int core) {
    if (pinned) {
      cpu_set_t own;
      CPU_ZERO(&own);
      CPU_SET(core, &own);
      sched_setaffinity(0, sizeof own, &own);
    }
    try {
      Lane lane;
      for (size_t index = next++; index < count; index = next++) work(lane, index);
    } catch (...) {
      next = count;
      std::call_once(failed, [&] { failure = std::current_exception(); });
    }
  };
  {
    std::vector<std::jthread> threads;
    for (size_t i = 0; i < std::min(count, static_cast<size_t>(jobs > 0 ? jobs : room)); ++i)
      threads.emplace_back(serve, cores[i % cores.size()]);
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace pipediff
