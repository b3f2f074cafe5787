#include "run/trie.h"

#include <gtest/gtest.h>

namespace pipediff {
namespace {

/// Each segment as its variants, its steps, then its branches in brackets.
std::string shape(const Segment& segment) {
  std::string text;
  for (const uint32_t variant : segment.variants) text += static_cast<char>('a' + variant);
  text += ":" + std::to_string(segment.first_step) + "-" + std::to_string(segment.end_step);
  for (const Segment& branch : segment.branches) text += "(" + shape(branch) + ")";
  return text;
}

TEST(Trie, EqualVariantsRunOnce) { EXPECT_EQ(shape(build_trie({{{1, 2}}, {{1, 2}}})), "ab:0-2"); }

TEST(Trie, ForksWhereStepsFirstDiffer) {
  EXPECT_EQ(shape(build_trie({{{1, 2, 3}}, {{1, 4, 3}}, {{1, 2, 5}}})), "abc:0-1(ac:1-2(a:2-3)(c:2-3))(b:1-3)");
  EXPECT_EQ(shape(build_trie({{{1, 3}}, {{2, 3}}})), "ab:0-0(a:0-2)(b:0-2)");
}

TEST(Trie, AVariantMayBeAPrefixOfAnother) {
  EXPECT_EQ(shape(build_trie({{{1}}, {{1, 0}}})), "ab:0-1(a:1-1)(b:1-2)");
  EXPECT_EQ(shape(build_trie({{}, {{1}}})), "ab:0-0(a:0-0)(b:0-1)");
}

TEST(Trie, OtherCodeGenerationForksAfterTheLastStep) {
  EXPECT_EQ(shape(build_trie({{{1}, 7}, {{1}, 8}})), "ab:0-1(a:1-1)(b:1-1)");
}

}  // namespace
}  // namespace pipediff
