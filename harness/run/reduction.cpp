#include "run/reduction.h"

#include <algorithm>
#include <array>
#include <chrono>

#include "run/inspect.h"
#include "run/llvm_reduce.h"
#include "run/miscompile_trial.h"
#include "run/module_cuts.h"
#include "run/sieve.h"
#include "run/stock_commands.h"

namespace pipediff {
namespace {

constexpr int64_t small_enough = 30;

// A trial that hangs takes the whole limit. So that starts low, and rises until it is the hang alone that reaches it.
constexpr double first_hang_limit = 0.25;

// A trial must leave time for the two runs of each side that the reproducer's commands take.
constexpr double trials_in_reserve = 3;

// A smaller module may send LLVM into a loop. So a trial gets this many times as long as the best one, or these
// seconds.
constexpr double slowest_trial = 20;
constexpr double least_trial_limit = 1;

// A longer trial gains less from the sieve than it loses by running twice.
constexpr double longest_sieved_trial = 0.03;

// What a trial costs however small the module is, in bytes of IR text.
constexpr double trial_overhead_bytes = 50'000;

int64_t instructions_in(Lane& lane, const Variant& variant, const std::string& module) {
  int64_t count = 0;
  for (const auto& [name, function] :
       Inspection(lane, variant.llvm, ModuleInput{"module", module}, {}).observation().functions)
    count += function.instructions;
  return count;
}

std::string without_header(std::string module) {
  for (const std::string_view line : {"; ModuleID = ", "source_filename = "})
    if (module.starts_with(line)) module.erase(0, module.find('\n') + 1);
  return module.erase(0, module.find_first_not_of('\n'));
}

class Reduction {
 public:
  Reduction(Lane& lane, const Pair<Variant>& variants, RunSettings settings, Symptom symptom, const ModuleInput& input,
            const Program& program, double seconds)
      : lane_(lane),
        variants_(variants),
        settings_(std::move(settings)),
        symptom_(std::move(symptom)),
        input_(input),
        program_(program),
        toolchain_(oldest_toolchain({variants.baseline, variants.candidate})),
        seconds_(seconds) {
    if (symptom_.status == Status::miscompile) execution_.emplace(lane, variants, settings_, symptom_, input, program);
  }

  Reproducer run() && {
    const int64_t instructions_before = instructions_in(lane_, variants_.candidate, input_.bytes);
    std::string module = shrink(first_module());
    if (symptom_.change && !out_of_time_ && instructions_in(lane_, variants_.candidate, module) > small_enough) {
      symptom_.change.reset();
      module = shrink(module);
    }
    if (std::string tidied = without_header(module); !out_of_time_ && shows(tidied)) module = std::move(tidied);

    const bool machine_code = symptom_.stage == Stage::codegen && !execution_;
    std::array<Demonstration, 2> sides;
    lane_.share(sides.size(), [&](Lane& lane, size_t i) {
      const bool fails =
          is_failure(symptom_.status) && symptom_.side != (i == 0 ? Side::candidate : Side::baseline) && !execution_;
      const Variant& variant = i == 0 ? variants_.baseline : variants_.candidate;
      sides.at(i) = demonstrate(lane, variant, module, machine_code, fails);
      if (variant.lto == Lto::none) return;
      std::vector<std::string>& emit = sides.at(i).commands[0];
      emit.emplace_back("--program");
      for (const std::string& flag : program_.link_flags) emit.push_back("--link-flag=" + flag);
    });
    return {describe(symptom_),
            symptom_.status,
            symptom_.side,
            shown_in_,
            module,
            instructions_before,
            instructions_in(lane_, variants_.candidate, module),
            out_of_time_,
            machine_code,
            {std::move(sides[0].commands), std::move(sides[1].commands)},
            {std::move(sides[0].output), std::move(sides[1].output)},
            expanded(program_, program_.test_arguments),
            program_.link_flags};
  }

 private:
  double elapsed() const { return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count(); }

  bool has_time_for(double trial_seconds) {
    out_of_time_ |= elapsed() + trials_in_reserve * trial_seconds > seconds_;
    return !out_of_time_;
  }

  RunSettings trial_settings() const {
    RunSettings settings = settings_;
    if (seconds_of_best_ && symptom_.status != Status::hang)
      settings.timeout_seconds = std::min({settings.timeout_seconds, seconds_ - elapsed(),
                                           std::max(least_trial_limit, slowest_trial * *seconds_of_best_)});
    return settings;
  }

  bool shows(const std::string& module) {
    if (module.empty()) return false;
    const double before = elapsed();
    std::optional<std::string> function;
    if (!execution_)
      function = shows_symptom(lane_, variants_, trial_settings(), symptom_, {input_.name, module});
    else if (execution_->shows({input_.name, module}))
      function = symptom_.function;
    seconds_per_byte_ = (elapsed() - before) / (trial_overhead_bytes + static_cast<double>(module.size()));
    if (!function) return false;
    seconds_of_best_ = elapsed() - before;
    shown_in_ = std::move(*function);
    return true;
  }

  /// The smallest cut that shows the symptom.
  std::string first_module() {
    const std::vector<Cut> cuts =
        cuts_around(lane_, variants_.candidate, toolchain_, input_, execution_ ? "" : symptom_.function);
    const double full_limit = settings_.timeout_seconds;
    for (double limit = symptom_.status == Status::hang ? first_hang_limit : full_limit; true; limit *= 4) {
      settings_.timeout_seconds = std::min(limit, full_limit);
      for (const Cut& cut : cuts) {
        std::string module = cut();
        if (seconds_per_byte_ && !has_time_for(*seconds_per_byte_ * static_cast<double>(module.size())))
          throw Error("no part of '{}' that can be tried in {} s shows this: {} Raise --seconds", input_.name, seconds_,
                      describe(symptom_));
        if (shows(module)) return module;
      }
      if (limit >= full_limit)
        throw Error("'{}' does not show this once both sides read it from one text: {} Reduce a .ll file that does",
                    input_.name, describe(symptom_));
    }
  }

  std::string shrink(const std::string& module) {
    Sieve sieve([&](const std::string& trial, Pair<Worker>& workers) {
      return shows_symptom(lane_, variants_, trial_settings(), symptom_, {input_.name, trial}, &workers).has_value();
    });
    const auto has_time = [&] { return has_time_for(seconds_of_best_.value()); };
    const auto is_interesting = [&](const std::string& trial, const std::string& best) {
      // Only a difference: a failure can depend on the heap, and a time on what is warm.
      const bool sieves = symptom_.status == Status::differs && seconds_of_best_ < longest_sieved_trial;
      return (!sieves || sieve.lets_through(trial, best)) && shows(trial);
    };
    std::string shrunk = run_llvm_reduce(toolchain_, module, has_time, is_interesting);
    if (!has_time() || sieve.was_right(shrunk)) return shrunk;
    // From the start, since a trial that was wrongly ruled out leads llvm-reduce another way.
    std::string shown_in_shrunk = shown_in_;
    std::string again = run_llvm_reduce(toolchain_, module, has_time, is_interesting);
    if (!out_of_time_ || again.size() < shrunk.size()) return again;
    shown_in_ = std::move(shown_in_shrunk);
    return shrunk;
  }

  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  Lane& lane_;
  const Pair<Variant>& variants_;
  RunSettings settings_;
  Symptom symptom_;
  const ModuleInput& input_;
  const Program& program_;
  const Toolchain& toolchain_;
  double seconds_;
  std::optional<MiscompileTrial> execution_;
  std::optional<double> seconds_per_byte_;  ///< Of the last trial.
  std::optional<double> seconds_of_best_;
  std::string shown_in_;
  bool out_of_time_ = false;
};

}  // namespace

Reproducer reduce(Lane& lane, const Pair<Variant>& variants, const RunSettings& settings, Symptom symptom,
                  const ModuleInput& input, const Program& program, double seconds) {
  return Reduction(lane, variants, settings, std::move(symptom), input, program, seconds).run();
}

}  // namespace pipediff
