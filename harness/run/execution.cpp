#include "run/execution.h"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "compare/listing_diff.h"
#include "compare/statistics.h"
#include "model/error.h"

namespace pipediff {
namespace {

// A program that flips a coin passes this many runs of each build alike once in thousands.
constexpr int runs_before_accusing = 6;

constexpr Standard run_time_standard{.tolerance = 0.01, .false_alarms = 0.005};

std::string departure(const Completed& expected, const Completed& actual) {
  if (actual.ending() != expected.ending())
    return fmt::format("it ends with {}, and the unoptimised program with {}", actual.ending(), expected.ending());
  const bool in_output = actual.output != expected.output;
  const auto wanted = split_lines(in_output ? expected.output : expected.errors);
  const auto got = split_lines(in_output ? actual.output : actual.errors);
  const auto [right, wrong] = std::ranges::mismatch(wanted, got);
  return fmt::format("line {} of its {} is '{:.200}', and the unoptimised program's is '{:.200}'",
                     wrong - got.begin() + 1, in_output ? "output" : "error output", wrong == got.end() ? "" : *wrong,
                     right == wanted.end() ? "" : *right);
}

}  // namespace

std::vector<std::string> expanded(const Program& program, std::vector<std::string> arguments) {
  for (std::string& argument : arguments)
    boost::replace_all(argument, "{folder}", fs::absolute(program.folder / ".").parent_path().string());
  return arguments;
}

Completed ProgramRunner::run(const std::string& executable, const std::vector<std::string>& arguments,
                             const std::map<std::string, std::string>& environment) const {
  const fs::path folder = scratch_.path() / "run";
  const fs::path file = scratch_.path() / "program";
  fs::remove_all(folder);
  fs::create_directory(folder);
  write_file(file, executable, Durability::disposable);
  fs::permissions(file, fs::perms::owner_all);
  Command command{{file}, folder, environment};
  std::ranges::copy(expanded(program_, arguments), std::back_inserter(command.arguments));
  return run_command(command, limits_);
}

bool behave_alike(const Completed& one, const Completed& other) {
  if (one.stop != Completed::Stop::by_itself || other.stop != Completed::Stop::by_itself) return one.stop == other.stop;
  return one.wait_status == other.wait_status && one.output == other.output && one.errors == other.errors;
}

bool repeats(const ProgramRunner& runner, const std::string& executable, const Completed& first, int times) {
  for (int i = 0; i < times; ++i)
    if (!behave_alike(first, runner.test(executable))) return false;
  return true;
}

std::optional<Misbehaviour> judge_behaviour(const ProgramRunner& runner, const std::string& unoptimised,
                                            const Completed& expected, Pair<const std::string*> executables) {
  Misbehaviour unsteady{
      Status::nondeterministic,
      {.message = "the program does not do the same from run to run, so no build of it can be judged"}};
  std::optional<Misbehaviour> found;
  for (const auto& [executable, side] :
       {std::pair(executables.baseline, Side::baseline), std::pair(executables.candidate, Side::candidate)}) {
    const Completed actual = runner.test(*executable);
    if (behave_alike(expected, actual)) continue;
    const int again = actual.stop == Completed::Stop::by_itself ? runs_before_accusing : 1;
    if (!repeats(runner, unoptimised, expected, runs_before_accusing) || !repeats(runner, *executable, actual, again))
      return unsteady;
    found = {Status::miscompile, {.side = found ? Side::both : side, .message = departure(expected, actual)}};
  }
  return found;
}

CostRow time_executables(const ProgramRunner& runner, Pair<const std::string*> executables, int rounds) {
  std::vector<Pair<double>> times(rounds);
  for (int round = 0; round < rounds; ++round) {
    for (const bool baseline : {round % 2 == 0, round % 2 != 0})
      (baseline ? times[round].baseline : times[round].candidate) =
          runner.test(*(baseline ? executables.baseline : executables.candidate)).cpu_seconds;
  }
  const Estimate estimate = estimate_rounds(times);
  CostRow row{"run time"};
  judge(row, estimate, {run_time_standard.tolerance * estimate.mean.baseline, run_time_standard.false_alarms});
  return row;
}

}  // namespace pipediff
