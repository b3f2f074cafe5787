#include "run/lane.h"

#include <sched.h>

#include <algorithm>
#include <condition_variable>
#include <list>
#include <thread>

#include "run/capacity.h"
#include "run/counters.h"
#include "run/warm_up.h"

namespace pipediff {

/// Hands out the work of one run's lanes.
class Crew {
 public:
  struct Batch {
    size_t count = 0;
    const LaneWork& work;
    size_t next = 0;
    size_t running = 0;
    std::exception_ptr failure;
  };

  void offer(Batch& batch) {
    const std::scoped_lock lock(mutex_);
    if (batch.count > 0) open_.push_back(&batch);
    changed_.notify_all();
  }

  /// A lane that `helps` takes from other batches once this one is handed out.
  void work_until_done(Lane& lane, Batch& own, bool helps) {
    std::unique_lock lock(mutex_);
    while (own.next < own.count || own.running > 0) {
      if (own.next < own.count)
        take_from(own, lane, lock);
      else if (helps && !open_.empty())
        take_from(*open_.front(), lane, lock);
      else
        changed_.wait(lock);
    }
  }

 private:
  void take_from(Batch& batch, Lane& lane, std::unique_lock<std::mutex>& lock) {
    const size_t index = batch.next++;
    if (batch.next == batch.count) open_.remove(&batch);
    ++batch.running;
    lock.unlock();
    std::exception_ptr failure;
    try {
      batch.work(lane, index);
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    if (failure && !batch.failure) {
      batch.failure = failure;
      batch.next = batch.count;
      open_.remove(&batch);
    }
    if (--batch.running == 0 && batch.next == batch.count) changed_.notify_all();
  }

  std::mutex mutex_;
  std::condition_variable changed_;
  std::list<Batch*> open_;
};

void Lane::share(size_t count, const LaneWork& work) {
  Crew alone;
  Crew& crew = crew_ != nullptr && count > 1 ? *crew_ : alone;
  Crew::Batch batch{count, work};
  crew.offer(batch);
  crew.work_until_done(*this, batch, false);
  if (batch.failure) std::rethrow_exception(batch.failure);
}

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

void run_on_lanes(size_t count, int jobs, bool pinned, const LaneWork& work) {
  const int room = own_capacity().jobs();  // Before any thread is pinned to one core.
  const std::vector<int> cores = usable_cores();
  Crew crew;
  Crew::Batch all{count, work};
  crew.offer(all);
  const auto serve = [&](int core) {
    if (pinned) {
      cpu_set_t own;
      CPU_ZERO(&own);
      CPU_SET(core, &own);
      sched_setaffinity(0, sizeof own, &own);
    }
    Lane lane(&crew);
    crew.work_until_done(lane, all, true);
  };
  {
    std::vector<std::jthread> threads(jobs > 0 ? jobs : room);
    for (size_t i = 0; i < threads.size(); ++i) threads[i] = std::jthread(serve, cores[i % cores.size()]);
  }
  if (all.failure) std::rethrow_exception(all.failure);
}

}  // namespace pipediff
