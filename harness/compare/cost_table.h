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

  /// Takes back what `sums` or `report` gave.
  static CostTable of_report(const CostReport& report);

  /// Adds other modules.
  void add_modules(const CostTable& other);

  /// Averages in further rounds over the same modules.
  void add_rounds(const CostTable& later);

  /// The fewest that any module had; 0 without a module.
  int rounds() const { return total_.rounds; }

  /// Half the width of the total's 95% interval, as a fraction of the baseline.
  double resolution() const;

  /// Every row, with its means and their spread alone.
  CostReport sums() const;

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
    int rounds = 0;  ///< 0 until it is measured.
    Kind kind = Kind::none;
  };
  class Numbering;
  class Layout;
  class ModuleRounds;

  Row& numbered_row(size_t number);
  void combine(const CostTable& other, void (*add)(Row&, const Row&));
  Estimate cautious_total() const;
  void forget_cheap_functions();

  Row total_;
  std::optional<Spread> foreseen_spread_;
  std::vector<Row> pipeline_rows_;  ///< Those that modules have in common, by their number.
  std::map<Key, Row> modules_, functions_;
  int64_t functions_measured_ = 0;
};

}  // namespace pipediff
