// From a report to a night of the history, and from the history to trends.
#pragma once

#include "model/history.h"
#include "model/report.h"

namespace pipediff {

/// The comparison's totals and its cost by pass, as readings of night 0.
std::vector<Series> series_of(const Comparison& comparison);

struct TrendQuery {
  std::string metric;         ///< Empty for all.
  std::string pass;           ///< Empty for the totals and the passes that shifted.
  std::optional<TrendOf> of;  ///< By default the overhead, and also the baseline's side where that is exact.
  std::optional<double> least_percent;
  size_t points = 120;
};

/// The shifts are not yet put into words.
std::vector<Trend> trends_of(const Track& track, const TrendQuery& query);

}  // namespace pipediff
