// What the script of the HTML page reads, as JSON. Figures come worded as in every other format.
#pragma once

#include <functional>

#include "model/report.h"

namespace pipediff {

/// All that the first screen needs. Its size does not grow with the corpus.
std::string page_summary(const Report& report);

/// A list that may be long, most important item first. The page unpacks it only when it is looked at.
struct PageList {
  std::string_view name;
  size_t size = 0;
  std::function<std::string(size_t)> item;
};

struct PageLists {
  PageList modules;
  PageList functions;  ///< And globals.
  PageList details;    ///< The diffs and the blame of each item of `functions`.
};

/// The lists refer to the comparison.
PageLists page_lists(const Comparison& comparison);

}  // namespace pipediff
