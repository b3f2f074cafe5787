#include "run/module_job.h"

#include <algorithm>

#include "compare/input_warnings.h"
#include "compare/outputs.h"
#include "compare/spot_checks.h"
#include "run/behaviour.h"
#include "run/differences.h"
#include "run/inspect.h"

namespace pipediff {
namespace {

constexpr double tracing_slowdown = 5;

RaceSettings race_settings(const Experiment& experiment) {
  const RunSettings& settings = experiment.settings;
  return {.outputs = {.code = settings.codegen ? CodeFormat::listing : CodeFormat::none},
          .ignored = settings.ignored,
          .limits = limits_of(settings)};
}

std::vector<Span> spans_of(const SideResult& side) {
  Costs whole = side.once;
  append_costs(whole, side.rounds.at(0));
  return whole.spans;
}

class ModuleJob {
 public:
  ModuleJob(Lane& lane, Subject& subject, const Experiment& experiment, ResultCache& cache)
      : lane_(lane),
        subject_(subject),
        experiment_(experiment),
        settings_(experiment.settings),
        cache_(cache),
        sides_(experiment.variants.size()) {
    for (size_t i = 0; i < sides_.size(); ++i) {
      sides_[i].variant = &experiment.variants[i];
      sides_[i].toolchain = &find_toolchain(experiment.variants[i].llvm);
    }
  }

  std::vector<MatchResult> run(const std::string& name, int rounds) {
    observe(rounds);
    std::vector<MatchResult> results;
    for (const Experiment::Match& match : experiment_.matches) {
      const Sides sides{&sides_[match.variants.baseline], &sides_[match.variants.candidate]};
      const SideResult& baseline = sides.baseline->result;
      const SideResult& candidate = sides.candidate->result;
      MatchResult& result = results.emplace_back(compare(sides, match.expect_same));
      result.module.input_digest = subject_.input_digest(*sides.baseline->variant);
      if (baseline.failure || candidate.failure) continue;
      result.module.warnings = input_warnings({baseline.observation.input, candidate.observation.input},
                                              {sides.baseline->variant, sides.candidate->variant});
      if (settings_.execute && subject_.program() != nullptr && !is_failure(result.module.status))
        execute(sides, result.module);
      result.passes = {baseline.passes, candidate.passes};
      if (experiment_.counter != Counter::none)
        result.costs = CostTable::of_module(name, baseline, candidate, experiment_.counter);
      if (settings_.spans) result.spans = {spans_of(baseline), spans_of(candidate)};
    }
    return results;
  }

 private:
  struct Contender {
    const Variant* variant = nullptr;
    const Toolchain* toolchain = nullptr;
    SideResult result;
    bool has_artifacts = false;
    std::optional<TracedSide> trace;
    std::optional<SideResult> repetition;  ///< By a fresh process.
  };
  using Sides = Pair<Contender*>;

  /// A timed run has to be repeated anyway, so it does not spend time on storing its outputs.
  bool timed() const { return experiment_.counter == Counter::cpu_time; }

  std::string key_of(const Contender& side) {
    return cache_.side_key(lane_, *side.variant, subject_.input_digest(*side.variant));
  }

  /// Runs those sides, and hands each outcome to `take`.
  template <class Take>
  void run_sides(const std::vector<Contender*>& sides, RaceSettings settings, Take take) {
    if (sides.empty()) return;
    settings.outputs.observation = true;
    if (settings.trace) settings.limits = {settings.limits.seconds * tracing_slowdown, settings.limits.bytes * 2};
    std::vector<const Variant*> variants;
    std::ranges::transform(sides, std::back_inserter(variants), &Contender::variant);
    std::vector<Outcome> outcomes = subject_.run(variants, settings);
    for (size_t i = 0; i < sides.size(); ++i) take(*sides[i], outcomes[i]);
  }

  template <class Predicate>
  static std::vector<Contender*> those_that(Sides sides, Predicate predicate) {
    std::vector<Contender*> chosen;
    for (Contender* side : {sides.baseline, sides.candidate})
      if (predicate(*side) && std::ranges::count(chosen, side) == 0) chosen.push_back(side);
    return chosen;
  }

  void observe(int rounds) {
    std::vector<Contender*> missing;
    for (Contender& side : sides_) {
      // Looking a side up waits for the front end, which a program's build would overlap with its passes.
      if (auto cached = timed() || subject_.is_new(*side.variant) ? std::nullopt : cache_.side(key_of(side)))
        side.result = std::move(*cached);
      else
        missing.push_back(&side);
    }
    RaceSettings settings = race_settings(experiment_);
    const bool two_llvms =
        std::ranges::any_of(sides_, [&](const Contender& side) { return side.toolchain != sides_[0].toolchain; });
    settings.outputs.bitcode = (settings_.cache && !timed()) || settings_.diffs || settings_.execute || two_llvms;
    settings.counter = experiment_.counter;
    settings.rounds = rounds;
    settings.spans = settings_.spans;
    // Tracing would spoil a measurement. Without one, it is cheaper to trace now than to run again.
    settings.trace = settings_.blame && experiment_.counter == Counter::none;
    run_sides(missing, settings, [&](Contender& side, Outcome& outcome) {
      side.result = std::move(outcome.result);
      side.trace = std::move(outcome.trace);
      side.has_artifacts = settings.outputs.bitcode;
      if (!timed()) cache_.store_side(key_of(side), side.result);
    });
  }

  void fetch_artifacts(Sides sides) {
    const auto lacks_artifacts = [&](Contender& side) {
      if (side.has_artifacts) return false;
      std::optional<Artifacts> cached = cache_.artifacts(key_of(side));
      if (cached) side.result.artifacts = std::move(*cached);
      side.has_artifacts = true;
      return !cached;
    };
    RaceSettings settings = race_settings(experiment_);
    settings.outputs.bitcode = true;
    run_sides(those_that(sides, lacks_artifacts), settings,
              [](Contender& side, Outcome& outcome) { side.result.artifacts = std::move(outcome.result.artifacts); });
  }

  /// Only the newer LLVM can read both outputs, and it brings the older one's spelling up to date.
  static const Contender& newer(Sides sides) {
    return *(sides.baseline->toolchain->major > sides.candidate->toolchain->major ? sides.baseline : sides.candidate);
  }

  Inspection inspect(Sides sides, const Contender& side) {
    return {lane_, newer(sides).variant->llvm, side.result.artifacts.units, settings_.ignored};
  }

  ModuleResult compare_outputs(Sides sides) {
    if (sides.baseline->toolchain == sides.candidate->toolchain || sides.baseline->result.failure ||
        sides.candidate->result.failure)
      return compare_sides(sides.baseline->result, sides.candidate->result);
    fetch_artifacts(sides);
    const auto reread = [&](const Contender& side) {
      SideResult result = side.result;
      result.observation.ir = inspect(sides, side).observation();
      return result;
    };
    return compare_sides(reread(*sides.baseline), reread(*sides.candidate));
  }

  ModuleResult compare(Sides sides, bool expect_same) {
    ModuleResult module = compare_outputs(sides);
    const bool confirms = settings_.blame || expect_same;
    if (module.status != Status::differs || !(confirms || settings_.diffs)) return module;
    const Pair<std::string> keys{key_of(*sides.baseline), key_of(*sides.candidate)};
    if (std::optional<ModuleResult> cached = cache_.pair(keys, confirms)) {
      cached->peak_memory_bytes = module.peak_memory_bytes;
      return std::move(*cached);
    }
    const bool traced = sides.baseline->trace && sides.candidate->trace;
    if (confirms && !(traced && blame_is_reproduced(sides, module))) {
      repeat(sides);
      if (auto failure = nondeterminism(sides))
        return {.status = Status::nondeterministic, .failure = std::move(failure)};
      if (settings_.blame && !traced) blame(sides, module);
    }
    if (settings_.diffs) add_final_diffs(sides, module);
    cache_.store_pair(keys, confirms, module);
    return module;
  }

  /// Runs each side again in a fresh process, traced if blame still needs that.
  void repeat(Sides sides) {
    RaceSettings settings = race_settings(experiment_);
    settings.fresh = true;
    const std::vector<Contender*> pending = those_that(sides, [](const Contender& side) { return !side.repetition; });
    settings.trace =
        settings_.blame && std::ranges::any_of(pending, [](const Contender* side) { return !side->trace; });
    run_sides(pending, settings, [](Contender& side, Outcome& outcome) {
      side.repetition = std::move(outcome.result);
      if (!side.trace) side.trace = std::move(outcome.trace);
    });
  }

  std::optional<Failure> nondeterminism(Sides sides) {
    std::optional<Failure> failure;
    for (const auto& [side, which] :
         {std::pair(sides.baseline, Side::baseline), std::pair(sides.candidate, Side::candidate)}) {
      const ModuleResult again = compare_sides(side->result, side->repetition.value());
      if (again.status == Status::same) continue;
      cache_.forget_side(key_of(*side));
      failure = Failure{
          .side = failure ? Side::both : which,
          .message = again.failure ? fmt::format("a second run in a fresh process ended in {}", name_of(again.status))
                                   : "a second run in a fresh process gave other code"};
      if (!again.functions.empty()) failure->function = again.functions.front().name;
    }
    return failure;
  }

  static Pair<OriginClocks> blame(Sides sides, ModuleResult& module) {
    return assign_blame(module.functions, sides.baseline->trace.value(), sides.candidate->trace.value());
  }

  /// False leaves it to a whole second run to decide.
  bool blame_is_reproduced(Sides sides, ModuleResult& module) {
    const Pair<OriginClocks> origins = blame(sides, module);
    const auto baseline = plan_spot_checks(sides.baseline->trace.value(), origins.baseline);
    const auto candidate = plan_spot_checks(sides.candidate->trace.value(), origins.candidate);
    const auto is_explained = [](const FunctionResult& function) {
      return function.blame && function.stage == Stage::ir;
    };
    return baseline && candidate && std::ranges::all_of(module.functions, is_explained) &&
           subject_.passes_spot_checks({sides.baseline->variant, sides.candidate->variant}, {&*baseline, &*candidate},
                                       race_settings(experiment_));
  }

  void execute(Sides sides, ModuleResult& module) {
    fetch_artifacts(sides);
    if (!behaviour_) behaviour_.emplace(subject_, *sides.baseline->variant, settings_);
    behaviour_->check(module, {sides.baseline->variant, sides.candidate->variant},
                      {&sides.baseline->result.artifacts.object, &sides.candidate->result.artifacts.object});
  }

  void add_final_diffs(Sides sides, ModuleResult& module) {
    fetch_artifacts(sides);
    Inspection baseline = inspect(sides, *sides.baseline);
    Inspection candidate = inspect(sides, *sides.candidate);
    add_ir_diffs(module, baseline, candidate);
    add_assembly_diffs(module, sides.baseline->result.artifacts.assembly, sides.candidate->result.artifacts.assembly);
  }

  Lane& lane_;
  Subject& subject_;
  const Experiment& experiment_;
  const RunSettings& settings_;
  ResultCache& cache_;
  std::vector<Contender> sides_;
  std::optional<BehaviourCheck> behaviour_;
};

}  // namespace

Limits limits_of(const RunSettings& settings) { return {settings.timeout_seconds, settings.memory_mib << 20}; }

std::vector<MatchResult> compare_entry(Lane& lane, Subject& subject, const std::string& name,
                                       const Experiment& experiment, ResultCache& cache, int rounds) {
  return ModuleJob(lane, subject, experiment, cache).run(name, rounds);
}

std::vector<std::optional<CostTable>> time_entry(Subject& subject, const std::string& name,
                                                 const Experiment& experiment, int rounds) {
  std::vector<const Variant*> variants;
  variants.reserve(experiment.variants.size());
  for (const Variant& variant : experiment.variants) variants.push_back(&variant);
  RaceSettings settings = race_settings(experiment);
  settings.counter = experiment.counter;
  settings.rounds = rounds;
  const std::vector<Outcome> outcomes = subject.run(variants, settings);
  std::vector<std::optional<CostTable>> tables;
  for (const Experiment::Match& match : experiment.matches) {
    const SideResult& baseline = outcomes[match.variants.baseline].result;
    const SideResult& candidate = outcomes[match.variants.candidate].result;
    tables.emplace_back();
    if (!baseline.failure && !candidate.failure)
      tables.back() = CostTable::of_module(name, baseline, candidate, experiment.counter);
  }
  return tables;
}

}  // namespace pipediff
