#include "cli/bisect_options.h"

#include <algorithm>

#include "cli/run_options.h"
#include "compare/bisection.h"
#include "compare/verdict.h"
#include "model/error.h"
#include "report/text.h"
#include "run/corpus.h"
#include "run/counters.h"
#include "run/subprocess.h"

namespace pipediff {
namespace {

void run_build(const std::string& command) {
  constexpr size_t shown_bytes = 2000;
  const Completed build = run_command({{"sh", "-c", command}});
  if (build.succeeded()) return;
  const std::string log = build.output + build.errors;
  throw Error("the build '{}' ended with {}:\n{}", command, build.ending(),
              log.substr(log.size() - std::min(log.size(), shown_bytes)));
}

void say_skipped(std::string_view reason) {
  fmt::print(stderr, "pipediff: this commit cannot be judged: {}\n", printable(reason, true));
}

}  // namespace

void BisectOptions::declare(std::vector<Argument>& arguments) {
  arguments.push_back(
      {"--build", "COMMAND", "A shell command to run first, such as 'ninja -C build'", store_in(build)});
  arguments.push_back(
      {"--bisect", "", "Exit as `git bisect run` expects: 125 where a side cannot be built", switch_on(bisecting)});
}

std::optional<RunResult> BisectOptions::build_and_run(const std::vector<ComparisonPlan>& plans) const {
  // What is wrong at every commit must end a bisection, not skip through it.
  for (size_t i = 0; bisecting && i < plans.size(); ++i) {
    std::vector<CorpusEntry> entries = collect_corpus(plans[i].inputs);
    select_entries(entries, plans[i].settings.run.only_modules);
    choose_counter(plans[i].settings.run.measure);
  }
  try {
    if (!build.empty()) run_build(build);
    return run_with_progress(plans);
  } catch (const Error& error) {
    if (!bisecting) throw;
    say_skipped(error.what());
    return std::nullopt;
  }
}

int BisectOptions::status_of(const Report& report, const std::vector<ComparisonPlan>& plans) const {
  if (!bisecting) return exit_status(report);
  if (std::ranges::count(report.comparisons, Verdict::regressed, &Comparison::verdict) != 0) return 1;
  for (size_t i = 0; i < plans.size(); ++i) {
    if (const auto reason = reason_to_skip(report.comparisons[i], plans[i].settings.budgets)) {
      say_skipped(*reason);
      return bisect_skip;
    }
  }
  return 0;
}

}  // namespace pipediff
