#include "run/workload.h"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <random>

namespace pipediff {
namespace {

RC_GTEST_PROP(Dealer, EachModuleGoesToOneShardAndLoadsDifferByAtMostOneModule, (uint32_t seed)) {
  std::mt19937 random(seed);
  const int count = 1 + static_cast<int>(random() % 9);
  std::vector<int64_t> costs(1 + random() % 100);
  for (int64_t& cost : costs) cost = 1 << random() % 12;
  std::vector<int> dealt(costs.size());
  std::vector<int64_t> loads;
  for (int index = 1; index <= count; ++index) {
    int64_t& load = loads.emplace_back();
    for (const size_t module : Dealer({index, count}).deal(costs, 2)) {
      ++dealt[module];
      load += costs[module];
    }
  }
  RC_ASSERT(dealt == std::vector(costs.size(), 1));
  RC_ASSERT(std::ranges::max(loads) - std::ranges::min(loads) <= std::ranges::max(costs));
}

TEST(Dealer, TheLargestModuleOfEachCorpusDoesNotAlwaysGoToTheFirstShard) {
  Dealer second({2, 2});
  EXPECT_EQ(second.deal({1, 100}, 2), std::vector<size_t>{0});
  EXPECT_EQ(second.deal({1, 100}, 2), std::vector<size_t>{1});
}

}  // namespace
}  // namespace pipediff
