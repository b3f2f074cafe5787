// Matching two pipelines, and walking two histories along that match.
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "compare/divergence.h"

namespace pipediff {
namespace {

/// One pass for each letter. A capital is the same pass with other parameters.
PassList passes(std::string_view letters) {
  PassList list;
  for (const char letter : letters) list.push_back({{static_cast<char>(std::tolower(letter))}, {letter}});
  return list;
}

std::string marks(std::string_view baseline, std::string_view candidate) {
  std::string text;
  for (const PipelineRow& row : pipeline_rows(passes(baseline), passes(candidate)))
    if (row.mark != Mark::same) text += name_of(row.mark) + " " + (row.baseline ? *row.baseline : *row.candidate) + ";";
  return text;
}

TEST(PipelineAlignment, MarksWhatChanged) {
  EXPECT_EQ(marks("abc", "abc"), "");
  EXPECT_EQ(marks("abc", "ac"), "dropped b;");
  EXPECT_EQ(marks("abab", "xabab"), "added x;");
  EXPECT_EQ(marks("abc", "aBc"), "changed b;");
  EXPECT_EQ(marks("abcd", "bcda"), "moved-from a;moved-to a;");
  EXPECT_EQ(marks("", "a"), "added a;");
  EXPECT_EQ(marks("", ""), "");
}

RC_GTEST_PROP(PipelineAlignment, KeepsEveryPassInOrderAndPairsOnlyNamesakes, ()) {
  const auto letters = rc::gen::container<std::string>(rc::gen::elementOf(std::string("abcdAB")));
  const PassList baseline = passes(*letters);
  const PassList candidate = passes(*letters);
  const Alignment alignment = align_pipelines(baseline, candidate);
  Pair<size_t> next;
  for (size_t slot = 0; slot < alignment.slots.size(); ++slot) {
    const auto [left, right] = alignment.slots[slot];
    RC_ASSERT(left.has_value() || right.has_value());
    if (left) RC_ASSERT(*left == next.baseline && alignment.slot_of_position.baseline.at(*left) == slot);
    if (right) RC_ASSERT(*right == next.candidate && alignment.slot_of_position.candidate.at(*right) == slot);
    if (left && right) RC_ASSERT(baseline[*left].name == candidate[*right].name);
    next = {next.baseline + (left ? 1 : 0), next.candidate + (right ? 1 : 0)};
  }
  RC_ASSERT(next.baseline == baseline.size() && next.candidate == candidate.size());
}

/// "0 a1 b1" starts in state 0; pass a makes it 1, and pass b leaves it so.
FunctionHistory history(std::string_view pipeline, std::string_view steps) {
  FunctionHistory history{{{.digest = {static_cast<uint64_t>(steps[0])}}}};
  for (size_t i = 2; i < steps.size(); i += 3) {
    const auto state = static_cast<uint32_t>(history.states.size());
    history.events.push_back({static_cast<uint32_t>(pipeline.find(steps[i])), state, state});
    history.states.push_back({.digest = {static_cast<uint64_t>(steps[i + 1])}});
  }
  return history;
}

std::string blamed(Pair<std::string_view> pipelines, Pair<std::string_view> steps, uint32_t horizon = UINT32_MAX) {
  const FunctionHistory baseline = history(pipelines.baseline, steps.baseline);
  const FunctionHistory candidate = history(pipelines.candidate, steps.candidate);
  const auto divergence =
      lasting_divergence({&baseline, &candidate}, event_ranks(passes(pipelines.baseline), passes(pipelines.candidate)),
                         {horizon, horizon});
  if (!divergence) return "nothing";
  const auto& [left, right] = divergence->events;
  if (!left && !right) return "the input";
  return {left ? pipelines.baseline[left->position] : '-', right ? pipelines.candidate[right->position] : '-'};
}

TEST(Divergence, BlamesThePassAfterWhichTheSidesNeverAgree) {
  EXPECT_EQ(blamed({"abc", "abc"}, {"0 a1 b2 c3", "0 a1 b4 c5"}), "bb");
  EXPECT_EQ(blamed({"abc", "abc"}, {"0 a1 b2 c3", "0 a4 b2 c5"}), "cc");
  EXPECT_EQ(blamed({"abc", "abc"}, {"0 a1 b2 c3", "0 a4 b5 c3"}), "nothing");
  EXPECT_EQ(blamed({"a", "a"}, {"0 a1", "2 a3"}), "the input");
}

TEST(Divergence, AlignsByPositionAndNotByIndex) {
  EXPECT_EQ(blamed({"ab", "xab"}, {"0 a1 b2", "0 x0 a1 b3"}), "bb");
  EXPECT_EQ(blamed({"axb", "ab"}, {"0 a1 x2 b3", "0 a1 b4"}), "x-");
}

TEST(Divergence, FollowsPassesThatComeRoundAgain) {
  EXPECT_EQ(blamed({"abc", "abc"}, {"0 a1 b1 a2 b3 c4", "0 a1 b1 a2 b5 c6"}), "bb");
  EXPECT_EQ(blamed({"abc", "abc"}, {"0 a1 b1 a1 b1 c2", "0 a1 b1 c3"}), "cc");
  EXPECT_EQ(blamed({"abc", "abc"}, {"0 a1 b1 a2 b2 c2", "0 a1 b1 c1"}), "a-");
}

TEST(Divergence, StopsAtTheHorizon) {
  EXPECT_EQ(blamed({"abc", "abc"}, {"0 a1 b2 c3", "0 a4 b2 c5"}, 2), "aa");
  EXPECT_EQ(blamed({"abc", "abc"}, {"0 a1 b2 c3", "0 a4 b2 c5"}, 3), "nothing");
}

}  // namespace
}  // namespace pipediff
