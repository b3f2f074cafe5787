// Joins the reports of a run's shards into the report of that run.
#pragma once

#include "compare/tally.h"
#include "model/settings.h"

namespace pipediff {

class ShardMerge {
 public:
  /// Refuses a report that is no shard, one that has been added already, and one of another run. `source` names it.
  void add(Report shard, const std::string& source);

  /// The names and settings of the comparisons.
  std::vector<ComparisonPlan> plans() const;

  /// Refuses if a shard is missing. Each comparison is judged by the settings of its plan, without its stored baseline.
  Report finish(const std::vector<ComparisonPlan>& plans) &&;

 private:
  struct Whole {
    Tally tally;
    Counter counter = Counter::none;
    int64_t resumed_modules = 0;
  };

  void check(const Report& shard, const std::string& source) const;
  std::string first_source() const;

  Report model_;  ///< The first shard, without its results.
  std::vector<Whole> wholes_;
  std::map<int, std::string> sources_;
};

}  // namespace pipediff
