// Sums the costs of many modules, by pass, position, analysis, module and function, in memory that does not grow with
// the number of rounds.
#pragma once

#include "compare/statistics.h"
#include "model/protocol.h"
#include "model/side_result.h"

namespace pipediff {

class CostTable {
 public:
  /// The costs of one module.
  static CostTable of_module(const std::string& module, const SideResult& baseline, const SideResult& candidate,
                             Counter counter);

  /// Adds other modules, measured over as many rounds.
  void add_modules(const CostTable& other);

  /// Averages in further rounds over the same modules.
  void add_rounds(const CostTable& later);

  int rounds() const { return rounds_; }

  /// Half the width of the total's 95% interval, as a fraction of the baseline.
  double resolution() const;

  CostReport report(Counter counter) const;

 private:
  enum class Family { phases, passes, positions, analyses, modules, functions };

  /// A name that stands for several of these, as `verify` does, goes by the last.
  enum class Kind { none, analysis, manager, pass };

  struct Key {
    Family family;
    std::string name;
    std::string within;
    auto operator<=>(const Key&) const = default;
  };
  struct Row {
    Estimate estimate;
    int rounds = 0;
    Kind kind = Kind::none;
  };
  class ModuleRounds;

  Estimate cautious_total() const;
  void forget_cheap_functions();

  Estimate total_;
  std::optional<Spread> foreseen_spread_;
  std::map<Key, Row> rows_;
  size_t function_rows_ = 0;
  size_t functions_measured_ = 0;
  int rounds_ = 0;
};

}  // namespace pipediff
