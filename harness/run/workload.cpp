#include "run/workload.h"

#include <algorithm>
#include <numeric>
#include <set>

namespace pipediff {

int64_t estimated_cost(const CorpusEntry& entry) {
  int64_t cost = 1;
  for (const SourceFile& file : entry.files) {
    std::error_code unreadable;
    const int64_t bytes = std::max<int64_t>(0, static_cast<int64_t>(fs::file_size(file.path, unreadable)));
    // A source brings headers with it, and C++ brings their templates.
    if (file.language == "c++")
      cost += 100'000 + 3 * bytes;
    else if (!file.language.empty())
      cost += 10'000 + bytes / 2;
    else
      cost += file.path.extension() == ".ll" ? 2'000 + bytes / 4 : bytes;
  }
  return cost;
}

std::vector<size_t> Dealer::deal(const std::vector<int64_t>& costs, size_t variants) {
  std::vector<size_t> order(costs.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](size_t index) { return costs[index]; });
  std::set<std::pair<int64_t, size_t>> lightest;
  for (size_t shard = 0; shard < loads_.size(); ++shard) lightest.emplace(loads_[shard], shard);
  std::vector<size_t> own;
  for (const size_t index : order) {
    const size_t shard = lightest.extract(lightest.begin()).value().second;
    lightest.emplace(loads_[shard] += costs[index] * static_cast<int64_t>(variants), shard);
    if (shard == own_) own.push_back(index);
  }
  return own;
}

}  // namespace pipediff
