#include "compare/change_kind.h"

#include <algorithm>
#include <array>

#include "compare/listing_diff.h"
#include "compare/outputs.h"

namespace pipediff {
namespace {

using Line = std::string_view;

bool has_vector_type(Line line) {
  const size_t bracket = line.find('<');
  return bracket != Line::npos && line.substr(bracket, 12).find(" x ") != Line::npos;
}

struct Feature {
  std::string_view name;
  bool (*is_in)(Line);
};

// The first of these whose count differs names the change.
constexpr auto features = std::to_array<Feature>({
    {"vector instructions", has_vector_type},
    {"calls",
     [](Line line) {
       return (opcode_of(line) == "call" || opcode_of(line) == "invoke") && line.find("@llvm.") == Line::npos;
     }},
    {"branches", [](Line line) { return line.starts_with("  br i1") || opcode_of(line) == "switch"; }},
    {"blocks", [](Line line) { return line.starts_with('%'); }},
    {"loads and stores", [](Line line) { return opcode_of(line) == "load" || opcode_of(line) == "store"; }},
    {"instructions", [](Line) { return true; }},
});

std::vector<std::string> sorted_shapes(const std::vector<Line>& lines) {
  std::vector<std::string> shapes;
  std::ranges::transform(lines, std::back_inserter(shapes), without_numbers);
  std::ranges::sort(shapes);
  return shapes;
}

}  // namespace

std::string change_kind(const Pair<std::string>& listings, const Pair<Digest>& digests) {
  if (listings.baseline.empty() != listings.candidate.empty())
    return listings.baseline.empty() ? "one function more" : "one function less";
  if (const auto details = differing_details(digests.baseline, digests.candidate)) return "other " + *details;
  const std::vector<Line> baseline = split_lines(listings.baseline);
  const std::vector<Line> candidate = split_lines(listings.candidate);
  for (const auto& [name, is_in] : features)
    if (const auto change = std::ranges::count_if(candidate, is_in) - std::ranges::count_if(baseline, is_in))
      return (change > 0 ? "more " : "fewer ") + std::string(name);
  return sorted_shapes(baseline) == sorted_shapes(candidate) ? "another order" : "other instructions";
}

}  // namespace pipediff
