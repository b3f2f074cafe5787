// Runs a few tests under GoogleTest, with a listener that prints nothing which varies, such as times.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdio>
#include <numeric>
#include <vector>

namespace {

class Sorting : public testing::TestWithParam<int> {};

TEST_P(Sorting, PutsAReversedRangeInOrder) {
  std::vector<int> ascending(GetParam());
  std::iota(ascending.begin(), ascending.end(), 0);
  std::vector<int> numbers(ascending.rbegin(), ascending.rend());
  std::sort(numbers.begin(), numbers.end());
  EXPECT_EQ(testing::PrintToString(numbers), testing::PrintToString(ascending));
}

INSTANTIATE_TEST_SUITE_P(Sizes, Sorting, testing::Range(0, 200));

class Tally : public testing::EmptyTestEventListener {
  void OnTestIterationEnd(const testing::UnitTest& tests, int iteration) override {
    std::printf("%d: %d passed, %d failed\n", iteration, tests.successful_test_count(), tests.failed_test_count());
  }
};

}  // namespace

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  testing::TestEventListeners& listeners = testing::UnitTest::GetInstance()->listeners();
  delete listeners.Release(listeners.default_result_printer());
  listeners.Append(new Tally);
  return RUN_ALL_TESTS();
}
