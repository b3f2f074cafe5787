// A figure over the nights, and where it moved.
#pragma once

#include <cstdint>

#include "model/fields.h"

namespace pipediff {

/// `overhead` is candidate minus baseline, in percent of the baseline's total. The others are one side's own figure.
PIPEDIFF_ENUM(TrendOf, overhead, baseline, candidate)
PIPEDIFF_ENUM(ShiftKind, step, drift)

struct TrendPoint {
  std::string commit;
  std::string started;  ///< ISO 8601, UTC.
  double value = 0;
  std::optional<double> error;  ///< Half the width of the 95% interval.
  PIPEDIFF_FIELDS(commit, started, value, error)
};

struct Shift {
  ShiftKind kind = ShiftKind::step;
  std::string from_commit, to_commit;    ///< The last that was surely before it, and the first that was surely after.
  std::string from_started, to_started;  ///< Those of the two points.
  double before = 0;
  double after = 0;
  std::optional<double> halfway_percent;  ///< The budget that tells the two levels apart.
  bool alert = false;                     ///< A rise that the newest night is the first to show, with no excuse.
  std::optional<std::string> excuse;      ///< "the corpus or the variants changed"
  std::optional<std::string> pass;        ///< The one that accounts for most of a total's shift.
  std::string message;
  std::optional<std::string> reproducer;  ///< A shell command.
  PIPEDIFF_FIELDS(kind, from_commit, to_commit, from_started, to_started, before, after, halfway_percent, alert, excuse,
                  pass, message, reproducer)
};

struct Trend {
  std::string machine, comparison;
  std::string metric;               ///< As in a budget: "time", "ir", "text-bytes".
  std::string counter;              ///< For "time", as in the cost report; else empty.
  std::optional<std::string> pass;  ///< Nothing for the total.
  TrendOf of = TrendOf::overhead;
  std::string unit;             ///< "percent", "seconds", "instructions", "bytes" or "count".
  std::optional<double> noise;  ///< The standard deviation from night to night; absent while they are too few.
  int64_t nights = 0;
  std::vector<TrendPoint> points;  ///< The latest of the nights, oldest first.
  std::vector<Shift> shifts;
  PIPEDIFF_FIELDS(machine, comparison, metric, counter, pass, of, unit, noise, nights, points, shifts)
};

}  // namespace pipediff
