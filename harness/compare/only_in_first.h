#pragma once

#include <algorithm>
#include <vector>

namespace pipediff {

/// Sorted. An element that the first has twice and the second once is left once.
template <class T>
std::vector<T> only_in_first(std::vector<T> first, std::vector<T> second) {
  std::ranges::sort(first);
  std::ranges::sort(second);
  std::vector<T> rest;
  std::ranges::set_difference(first, second, std::back_inserter(rest));
  return rest;
}

}  // namespace pipediff
