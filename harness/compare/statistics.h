// From paired rounds to an interval and a verdict. docs/method.md explains the choices.
#pragma once

#include <span>

#include "model/report.h"

namespace pipediff {

/// The mean cost of something on each side.
struct Estimate {
  Pair<double> mean;
  std::optional<Spread> spread = Spread();  ///< Nothing once any part of it was measured only once.

  /// For independent parts, such as modules.
  Estimate& operator+=(const Estimate& other);
  Estimate scaled(double factor) const;
};

/// Each round ran both sides at the same time.
Estimate estimate_rounds(std::span<const Pair<double>> rounds);

/// Work that both sides share, timed once, on a machine whose speed has this relative variance from round to round.
Estimate estimate_shared(double amount, std::optional<double> relative_variance);

/// Counts of instructions, which repeat to within a known bound rather than vary.
Estimate estimate_counted(Pair<double> counts);

/// Half the width of the ratio's 95% interval; infinite where there is none.
double half_width(const Estimate& estimate);

struct Standard {
  double tolerance = 0;     ///< A change this small, in the unit of the estimate, counts as none.
  double false_alarms = 0;  ///< The chance that may be taken of calling equal costs different.
};

/// Fills in the figures and the verdict of a row.
void judge(CostRow& row, const Estimate& estimate, const Standard& standard);

}  // namespace pipediff
