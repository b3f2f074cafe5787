#include <cmath>

#include "cli/console.h"
#include "cli/run_options.h"
#include "report/text.h"
#include "run/capacity.h"
#include "run/counters.h"
#include "run/lane.h"
#include "store/cache.h"

namespace pipediff {
namespace {

constexpr int noise_rounds = 16;

void print_llvms() {
  Lane lane;
  const Toolchain& standard = find_toolchain("");
  print(fmt::format("LLVM\n  {} in {}, the default\n", lane.server({}).llvm.version,
                    standard.tools.parent_path().string()));
  for (const char* tool : {"clang", "ld.lld", "llvm-reduce", "llvm-profdata"}) {
    try {
      print(fmt::format("    {}\n", standard.tool(tool).string()));
    } catch (const Error& error) {
      print(fmt::format("    {}\n", error.what()));
    }
  }
  for (const auto& [major, folder] : installed_llvms())
    if (major != standard.major)
      print(
          fmt::format("  {0} in {1}, as llvm={0}\n", major, folder.parent_path().parent_path().parent_path().string()));
}

void print_counters() {
  print("Instruction counters\n");
  for (const Counter counter : {Counter::hardware, Counter::valgrind})
    print(fmt::format("  {}: {}\n", name_of(counter), counter_problem(counter).value_or("available")));
}

// The flag is at its default. It only keeps the two sides from sharing their work.
void print_noise() {
  const Variant baseline = parse_variant("O2");
  const ComparisonPlan plan{"noise",
                            {sample_source()},
                            {baseline, parse_variant("+-max-devirt-iterations=4", &baseline)},
                            {{.runs = noise_rounds}}};
  const Comparison comparison = run_with_progress({plan}).report.comparisons[0];
  if (const auto& failure = comparison.modules[0].failure)
    throw Error("the noise cannot be measured: {}", failure->message);
  const CostRow& total = comparison.time.value().total;
  const auto deviation = [&](double variance_of_mean) {
    return 100 * std::sqrt(variance_of_mean * noise_rounds) / total.baseline;
  };
  print(fmt::format(
      "Noise, as standard deviations over {} rounds of {:.2f} s of equal work\n"
      "  {:.2f}% in one side's time\n  {:.2f}% in the ratio of two sides that take turns\n  which resolves ±{:.2f}%\n",
      noise_rounds, total.baseline, deviation(total.spread.value().baseline_variance),
      deviation(total.spread.value().residual_variance), 50 * (total.high.value() - total.low.value())));
}

class Doctor : public Subcommand {
 public:
  std::vector<Argument> arguments() override { return {}; }

  int run() override {
    print_llvms();
    print_counters();
    const Capacity& room = own_capacity();
    print(fmt::format("Cores\n  {}, and {} of memory: {} at a time\nCache\n  {}\n", room.cores,
                      mebibytes(room.memory_bytes), counted(room.jobs(), "module"),
                      Cache::of_user().folder().string()));
    print(fmt::format("Shipped corpus and suites\n  {}\n", fs::canonical(sample_source()).parent_path().string()));
    print_noise();
    return 0;
  }
};

}  // namespace

Subcommand& doctor_command() {
  static Doctor command;
  return command;
}

}  // namespace pipediff
