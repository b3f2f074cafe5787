// Gathers an experiment's results from its lanes. What grows with the IR goes to disk, and with a journal, so does all
// that a killed run would need in order to go on.
#pragma once

#include <thread>

#include "compare/tally.h"
#include "model/timeline.h"
#include "run/module_job.h"
#include "store/journal.h"
#include "store/spool.h"

namespace pipediff {

inline bool was_timed(const ModuleResult& module) {
  return module.ir_status || module.status == Status::nondeterministic;
}

class Collector {
 public:
  /// `names` has one for each of the experiment's matches.
  explicit Collector(std::vector<std::string> names);

  /// Takes over what the journal holds, unless `digest_at` has changed for one of its places, and writes to it from now
  /// on. Call it before the first `add`.
  void resume(Journal& journal, const std::function<std::string(int64_t place)>& digest_at);

  /// Of those places that `resume` took over.
  const std::map<int64_t, std::string>& resumed() const { return resumed_; }

  /// Any lane may call this. `digest` is of the entry's IR.
  void add(int64_t place, const std::string& digest, std::vector<MatchResult> results);

  /// Call it after the last `add`. The tallies are whole from then on.
  void finish_modules();

  /// Averages in further rounds over all modules that have a cost.
  void add_rounds(const std::vector<CostTable>& batch);

  /// Spent on what there is so far, by this run and the killed ones.
  double seconds() const;

  std::vector<Tally> tallies;
  std::vector<Timeline> timelines;

 private:
  struct Record {
    std::map<int64_t, std::string> digests;
    std::vector<Tally> tallies;
    std::string rounds_over;  ///< If set, it has only further rounds, over the modules that this is the digest of.
    double seconds = 0;
    PIPEDIFF_FIELDS(digests, tallies, rounds_over, seconds)
  };

  Tally tally_of(size_t match, int64_t place, MatchResult result);
  void spool_diffs(ModuleResult& module);
  void write_pending();
  void average_in(const Record& batch);
  std::string timed_modules_digest() const;

  std::vector<std::string> names_;
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double resumed_seconds_ = 0;
  std::map<int64_t, std::string> resumed_;
  std::vector<Record> resumed_batches_;
  std::mutex mutex_;
  Spool spool_;
  Journal* journal_ = nullptr;
  Record pending_;
  std::jthread writer_;
};

}  // namespace pipediff
