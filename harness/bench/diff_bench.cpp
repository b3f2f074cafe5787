// The diff of two listings in which one instruction in fifty is new, so that nearly every number moves.
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include "compare/listing_diff.h"

namespace pipediff {
namespace {

std::string listing(int64_t instructions, bool with_insertions) {
  std::string text;
  for (int64_t i = 0, line = 1; i < instructions; ++i, ++line) {
    const int64_t previous = line - 1;
    if (with_insertions && i % 50 == 0) text += fmt::format("  %{} = freeze i32 %{}\n", line++, previous);
    text += fmt::format("  %{} = add i32 %{}, {}\n", line, previous, i * i % 251);
  }
  return text;
}

void diff_two_listings(benchmark::State& state) {
  const std::string baseline = listing(state.range(0), false);
  const std::string candidate = listing(state.range(0), true);
  for ([[maybe_unused]] auto round : state) benchmark::DoNotOptimize(diff_listings(baseline, candidate));
  state.SetItemsProcessed(state.iterations() * state.range(0));
}
BENCHMARK(diff_two_listings)->Arg(100)->Arg(1000)->Arg(10'000)->Arg(100'000)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace pipediff
