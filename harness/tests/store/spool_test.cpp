#include "store/spool.h"

#include <gtest/gtest.h>

#include <vector>

namespace pipediff {
namespace {

TEST(Spool, GivesBackWhatIsInMemoryAndWhatIsOnDisk) {
  const auto text = [](size_t index) { return std::string(index % 3 * 1'000'000, static_cast<char>('a' + index)); };
  std::vector<LongText> kept;
  for (Spool spool; kept.size() < 12;) kept.push_back(spool.keep(text(kept.size())));
  for (size_t i = 0; i < kept.size(); ++i) EXPECT_TRUE(kept[i].str() == text(i)) << i;
}

}  // namespace
}  // namespace pipediff
