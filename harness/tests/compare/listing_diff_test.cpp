#include "compare/listing_diff.h"

#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <map>
#include <random>

#include "compare/line_diff.h"

namespace pipediff {
namespace {

/// Straight-line code. An instruction's identity is apart from its line, so that lines can come and go.
struct Instruction {
  size_t identity, opcode, operand;
};
using Code = std::vector<Instruction>;

Code random_code(std::mt19937& random) {
  Code code;
  for (size_t i = 0, size = 1 + random() % 60; i < size; ++i) code.push_back({i, random() % 3, random() % (i + 1)});
  return code;
}

std::string listing(const Code& code, size_t first_number = 0) {
  std::map<size_t, size_t> numbers;
  for (const Instruction& instruction : code) numbers.emplace(instruction.identity, first_number + numbers.size());
  std::string text;
  for (const auto& [identity, opcode, operand] : code)
    text += fmt::format("  %{} = op{} %{}\n", numbers.at(identity), opcode, numbers.at(operand));
  return text;
}

std::string patched(std::string_view text, std::string_view diff) {
  const std::vector<std::string_view> lines = split_lines(text);
  std::string result;
  size_t next = 0;
  const auto copy_until = [&](size_t end) {
    while (next < end) result.append(lines.at(next++)).push_back('\n');
  };
  for (const std::string_view line : split_lines(diff)) {
    if (line.starts_with("@@")) copy_until(std::stoul(std::string(line.substr(4))) - 1);
    if ((line.starts_with(' ') || line.starts_with('-')) && lines.at(next++) != line.substr(1))
      throw std::logic_error("the diff does not apply");
    if (line.starts_with(' ') || line.starts_with('+')) result.append(line.substr(1)).push_back('\n');
  }
  copy_until(lines.size());
  return result;
}

Code code_of(const std::string& text) {
  Code code;
  for (const std::string_view line : split_lines(text)) {
    const auto after = [&](size_t at) { return std::stoul(std::string(line.substr(at + 1))); };
    code.push_back({after(line.find('%')), after(line.find('p')), after(line.rfind('%'))});
  }
  return code;
}

RC_GTEST_PROP(ListingDiff, RenumberingIsNoDifference, (uint32_t seed)) {
  std::mt19937 random(seed);
  const Code code = random_code(random);
  RC_ASSERT(diff_listings(listing(code), listing(code, 1 + random() % 100)).empty());
}

RC_GTEST_PROP(ListingDiff, ApplyingItGivesTheCandidateButForNumbers, (uint32_t seed)) {
  std::mt19937 random(seed);
  const Code baseline = random_code(random);
  Code candidate = baseline;
  for (size_t edits = random() % 8; edits > 0; --edits) {
    const auto any = [&] { return candidate.begin() + random() % candidate.size(); };
    switch (random() % 4) {
      case 0: any()->opcode = random() % 3; break;
      case 1: any()->operand = any()->identity; break;
      case 2: std::iter_swap(any(), any()); break;
      default: candidate.insert(any(), {1000 + edits, random() % 3, any()->identity});
    }
  }
  for (const auto& [from, to] :
       {std::pair(listing(baseline), listing(candidate)), std::pair(listing(candidate), listing(baseline))})
    RC_ASSERT(listing(code_of(patched(from, diff_listings(from, to)))) == to);
}

/// Long enough to be cut into pieces. With few kinds of line, hardly a run of them is unique.
std::vector<std::string> long_text(std::mt19937& random, size_t kinds) {
  std::vector<std::string> lines(3000 + random() % 3000);
  for (std::string& line : lines) line = fmt::format("line {}\n", random() % kinds);
  return lines;
}

std::string joined(const std::vector<std::string>& lines) { return fmt::format("{}", fmt::join(lines, "")); }

TEST(LineDiff, ALongDiffAppliesAndKeepsToTheEdits) {
  std::mt19937 random(1);
  for (const size_t kinds : {1, 2, 10, 1'000'000}) {
    const std::vector<std::string> before = long_text(random, kinds);
    std::vector<std::string> after = before;
    after.erase(after.begin() + 100, after.begin() + 1100);
    for (size_t edit = 0; edit < 40; ++edit) after.insert(after.begin() + random() % after.size(), "new\n");
    size_t changed = 0;
    for (const Hunk& hunk : changed_lines(joined(before), joined(after))) changed += hunk.old_count + hunk.new_count;
    EXPECT_LE(changed, 1100U) << kinds;
    for (const std::string& other : {joined(after), joined(long_text(random, kinds)), std::string()})
      EXPECT_EQ(patched(joined(before), unified_diff(joined(before), other)), other) << kinds;
  }
}

TEST(LineDiff, HunksJoinWhereTheirContextsMeet) {
  EXPECT_EQ(unified_diff("a\n1\n2\n3\n4\n5\n6\nb\n", "1\n2\n3\n4\n5\n6\n"),
            "@@ -1,8 +1,6 @@\n-a\n 1\n 2\n 3\n 4\n 5\n 6\n-b\n");
  EXPECT_EQ(unified_diff("a\n1\n2\n3\n4\n5\n6\n7\nb\n", "1\n2\n3\n4\n5\n6\n7\n"),
            "@@ -1,4 +1,3 @@\n-a\n 1\n 2\n 3\n@@ -6,4 +5,3 @@\n 5\n 6\n 7\n-b\n");
  EXPECT_EQ(unified_diff("", "a\n"), "@@ -0,0 +1,1 @@\n+a\n");
}

TEST(ListingDiff, AMovedInstructionKeepsItsNumber) {
  EXPECT_EQ(diff_listings("  %0 = load\n  %1 = add %0\n  %2 = mul %1\n  %3 = fdiv\n  ret %2, %3\n",
                          "  %0 = fdiv\n  %1 = load\n  %2 = add %1\n  %3 = mul %2\n  ret %3, %0\n"),
            "@@ -1,5 +1,5 @@\n"
            "+  %3 = fdiv\n"
            "   %0 = load\n"
            "   %1 = add %0\n"
            "   %2 = mul %1\n"
            "-  %3 = fdiv\n"
            "   ret %2, %3\n");
}

TEST(ListingDiff, LabelsOfAssemblyAreLocals) { EXPECT_EQ(diff_listings(".L0:\n  jmp .L0\n", ".L7:\n  jmp .L7\n"), ""); }

TEST(ListingDiff, AStringHoldsNoLocals) {
  EXPECT_EQ(without_numbers(R"(  %1 = call "%2" %3)"), R"(  % = call "%2" %)");
  EXPECT_NE(diff_listings("  asm \"%0\"\n", "  asm \"%1\"\n"), "");
}

TEST(ListingDiff, FindsTheOpcode) {
  EXPECT_EQ(opcode_of("  %3 = add i32 %1, %2"), "add");
  EXPECT_EQ(opcode_of("  %3 = tail call i32 @f()"), "call");
  EXPECT_EQ(opcode_of("  ret void"), "ret");
  EXPECT_EQ(opcode_of("%2:"), "");
}

}  // namespace
}  // namespace pipediff
