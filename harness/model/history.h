// What the history keeps of one comparison on one machine.
#pragma once

#include "model/fields.h"

namespace pipediff {

struct Night {
  std::string commit;
  std::string started;  ///< ISO 8601, UTC.
  std::string setup;    ///< A digest of the corpus, the variants and the target.
};

struct SeriesKey {
  std::string metric;   ///< As in a budget.
  std::string counter;  ///< Empty unless the metric is "time".
  std::string pass;     ///< Empty for the total.

  auto operator<=>(const SeriesKey&) const = default;
};

struct Reading {
  size_t night = 0;  ///< An index into the track's nights.
  Pair<double> value;
  double error = 0;  ///< Half the width of the 95% interval of the difference; 0 where there is none.
};

struct Series {
  SeriesKey key;
  std::vector<Reading> readings;  ///< Oldest first.
};

struct Track {
  std::string machine, comparison;
  std::string command;        ///< A `pipediff ab` that repeats the comparison.
  std::vector<Night> nights;  ///< Oldest first.
  std::vector<Series> series;
};

}  // namespace pipediff
