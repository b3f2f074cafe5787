// One core's fork servers. A lane belongs to one thread, and handles one module at a time.
#pragma once

#include <functional>

#include "run/toolchain.h"
#include "run/worker_process.h"

namespace pipediff {

/// A worker with a variant's flags and plugins in force, from which all work on that variant is forked.
struct Server {
  Worker process;
  Configured llvm;
};

class Crew;
class Lane;
using LaneWork = std::function<void(Lane&, size_t)>;

class Lane {
 public:
  explicit Lane(Crew* crew = nullptr) : crew_(crew) {}

  /// Calls `work(lane, index)` for every index below `count`, in order of starting: here, and on those lanes of the
  /// same run that have nothing else to do. The first exception ends it.
  void share(size_t count, const LaneWork& work);

  /// Variants with the same LLVM share one root process, and so one layout of its code. `fresh` asks for a second
  /// root, with other addresses and hash seeds.
  const Server& server(const Variant& variant, Counter counter = Counter::none, bool fresh = false);

  bool has_loaded_llvm() const { return !roots_.empty(); }

  /// Ends the servers for flags that will not be used again.
  void retire(const Variant& variant);

 private:
  using RootKey = std::tuple<const Toolchain*, Counter, bool>;

  Crew* crew_;
  std::map<RootKey, Worker> roots_;
  std::map<std::tuple<RootKey, std::vector<std::string>, std::vector<std::string>>, Server> servers_;
};

/// The cores that this process may use, the current one first.
std::vector<int> usable_cores();

/// Calls `work(lane, index)` for every index below `count`, in order of starting, on up to `jobs` lanes (0 for as many
/// as there is room for). With `pinned`, each lane and its workers keep to one core. The first exception ends the run.
void run_on_lanes(size_t count, int jobs, bool pinned, const LaneWork& work);

}  // namespace pipediff
