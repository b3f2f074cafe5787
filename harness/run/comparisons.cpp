#include "run/comparisons.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "compare/pipeline_alignment.h"
#include "compare/profiles.h"
#include "compare/verdict.h"
#include "run/counters.h"
#include "run/module_job.h"
#include "run/workspace.h"

namespace pipediff {
namespace {

bool was_timed(const ModuleResult& module) { return module.ir_status || module.status == Status::nondeterministic; }

/// Indices of plans that can share runs. Plans with no variant in common stay apart, so that each keeps its own prefix.
std::vector<std::vector<size_t>> group_plans(const std::vector<ComparisonPlan>& plans) {
  const auto related = [&](const ComparisonPlan& one, const ComparisonPlan& other) {
    const auto has = [&](const Variant& variant) {
      return variant.text == other.variants.baseline.text || variant.text == other.variants.candidate.text;
    };
    return one.inputs == other.inputs && one.settings.run == other.settings.run &&
           (has(one.variants.baseline) || has(one.variants.candidate));
  };
  std::vector<std::vector<size_t>> groups;
  for (size_t plan = 0; plan < plans.size(); ++plan) {
    std::vector<size_t> joined;
    std::erase_if(groups, [&](const std::vector<size_t>& group) {
      if (std::ranges::none_of(group, [&](size_t member) { return related(plans[plan], plans[member]); })) return false;
      joined.insert(joined.end(), group.begin(), group.end());
      return true;
    });
    joined.push_back(plan);
    groups.push_back(std::move(joined));
  }
  return groups;
}

Experiment experiment_of(const std::vector<const ComparisonPlan*>& plans) {
  Experiment experiment{plans[0]->settings.run, choose_counter(plans[0]->settings.run.measure)};
  const auto index_of = [&](const Variant& variant) {
    const size_t index =
        std::ranges::find(experiment.variants, variant.text, &Variant::text) - experiment.variants.begin();
    if (index == experiment.variants.size()) experiment.variants.push_back(variant);
    return index;
  };
  for (const ComparisonPlan* plan : plans)
    experiment.matches.push_back(
        {{index_of(plan->variants.baseline), index_of(plan->variants.candidate)}, plan->settings.expect_same});
  return experiment;
}

class ExperimentRun {
 public:
  ExperimentRun(std::vector<const ComparisonPlan*> plans, const Progress& progress, RunResult& result)
      : plans_(std::move(plans)),
        experiment_(experiment_of(plans_)),
        settings_(experiment_.settings),
        workspace_(experiment_.variants, settings_),
        cache_(workspace_.cache(), settings_, experiment_.counter),
        entries_(corpus_for(plans_[0]->inputs, settings_)),
        progress_(progress),
        result_(result),
        comparisons_(plans_.size()),
        costs_(plans_.size()),
        pipeline_source_(plans_.size(), SIZE_MAX) {}

  std::vector<Comparison> run() && {
    const auto start = std::chrono::steady_clock::now();
    order_by_size();
    compare_all(experiment_.counter == Counter::cpu_time ? settings_.runs.value_or(default_rounds) : 1);
    if (settings_.resolve_percent) resolve(*settings_.resolve_percent / 100, start);
    for (size_t i = 0; i < plans_.size(); ++i) {
      Comparison& comparison = comparisons_[i];
      const ComparisonPlan& plan = *plans_[i];
      comparison.name = plan.name;
      comparison.baseline = plan.variants.baseline.text;
      comparison.candidate = plan.variants.candidate.text;
      comparison.options = deciding_options(settings_);
      if (costs_[i].rounds() > 0) comparison.time = costs_[i].report(experiment_.counter);
      if (comparison.time && settings_.resolve_percent)
        comparison.time->resolution = {*settings_.resolve_percent,
                                       100 * costs_[i].resolution() <= *settings_.resolve_percent};
      check_profiles_match(comparison);
      conclude(comparison, plan.settings);
    }
    return std::move(comparisons_);
  }

 private:
  /// Largest first, so that no core is left with a long module at the end. Sources are compiled on the way.
  void order_by_size() {
    order_.resize(entries_.size());
    std::iota(order_.begin(), order_.end(), 0);
    sizes_.assign(entries_.size(), 1);
    if (entries_.size() == 1) return;
    std::vector<int64_t> sizes(entries_.size());
    sweep("reading", false, [&](Lane&, Subject& subject, size_t entry) {
      sizes[entry] = std::max<int64_t>(1, subject.size(experiment_.variants[0]));
    });
    sizes_ = std::move(sizes);
    std::ranges::stable_sort(order_, std::greater(), [&](size_t entry) { return sizes_[entry]; });
  }

  template <class Work>
  void sweep(std::string_view stage, bool pinned, Work work) {
    const auto total = static_cast<double>(std::reduce(sizes_.begin(), sizes_.end()));
    int64_t done = 0;
    progress_(stage, 0);
    run_on_lanes(order_.size(), settings_.jobs, pinned, [&](Lane& lane, size_t rank) {
      Subject subject(lane, entries_[order_[rank]], workspace_.front_end(), settings_.execute);
      work(lane, subject, order_[rank]);
      const std::scoped_lock lock(mutex_);
      progress_(stage, static_cast<double>(done += sizes_[order_[rank]]) / total);
    });
  }

  void compare_all(int rounds) {
    for (Comparison& comparison : comparisons_) comparison.modules.resize(entries_.size());
    std::once_flag asked;
    sweep(plans_[0]->name, experiment_.counter == Counter::cpu_time, [&](Lane& lane, Subject& subject, size_t entry) {
      subject.prepare_for(experiment_.variants);
      std::call_once(asked, [&] { note_versions(lane); });
      std::vector<MatchResult> results =
          compare_entry(lane, subject, entries_[entry].name, experiment_, cache_, rounds);
      const std::scoped_lock lock(mutex_);
      for (size_t i = 0; i < results.size(); ++i) collect(i, entry, std::move(results[i]));
    });
  }

  void note_versions(Lane& lane) {
    for (size_t i = 0; i < plans_.size(); ++i)
      comparisons_[i].llvm = {lane.server(plans_[i]->variants.baseline).llvm.version,
                              lane.server(plans_[i]->variants.candidate).llvm.version};
    result_.report.host_triple = lane.server(experiment_.variants[0]).llvm.host_triple;
  }

  void collect(size_t match, size_t entry, MatchResult result) {
    Comparison& comparison = comparisons_[match];
    ModuleResult& module = comparison.modules[entry] = std::move(result.module);
    module.name = entries_[entry].name;
    module.input = entries_[entry].input;
    if (!entries_[entry].more_inputs.empty()) module.more_inputs = entries_[entry].more_inputs;
    for (const auto& [opcode, counts] : module.opcodes) {
      comparison.opcodes[opcode].baseline += counts.baseline;
      comparison.opcodes[opcode].candidate += counts.candidate;
    }
    std::erase_if(module.opcodes, [](const auto& opcode) { return opcode.second.baseline == opcode.second.candidate; });
    if (result.costs) costs_[match].add_modules(*result.costs);
    if (settings_.spans) result_.timelines.push_back({plans_[match]->name, module.name, std::move(result.spans)});
    // Targets add passes of their own. The report shows the pipelines of the first module that has any.
    if (!result.passes.baseline.empty() && entry < pipeline_source_[match]) {
      pipeline_source_[match] = entry;
      comparison.pipelines = pipeline_rows(result.passes.baseline, result.passes.candidate);
    }
  }

  /// Adds batches of rounds. Each is sized from the noise so far and never from the result, which keeps the interval
  /// valid.
  void resolve(double target, std::chrono::steady_clock::time_point start) {
    constexpr double headroom = 1.15;
    constexpr int fewest_rounds = 4;
    constexpr int most_growth = 3;
    std::erase_if(order_, [&](size_t entry) {
      return std::ranges::none_of(comparisons_,
                                  [&](const Comparison& comparison) { return was_timed(comparison.modules[entry]); });
    });
    const auto elapsed = [&] {
      return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    };
    double seconds_per_round = elapsed();
    for (int rounds = 0; true;) {
      double widest = 0;
      for (const CostTable& costs : costs_) {
        if (costs.rounds() == 0) continue;
        widest = std::max(widest, costs.resolution());
        if (rounds == 0) seconds_per_round /= rounds = costs.rounds();
      }
      const double wanted = std::clamp<double>(rounds * (headroom * std::pow(widest / target, 2) - 1), fewest_rounds,
                                               std::max(fewest_rounds, most_growth * rounds));
      // An even number, so that each side leads as often as the other.
      const int batch =
          static_cast<int>(std::min(wanted + 1, (settings_.resolve_seconds - elapsed()) / seconds_per_round)) / 2 * 2;
      if (widest <= target || batch < 2) return;
      const double before = elapsed();
      time_all(batch, fmt::format("±{:.2f}% so far", 100 * widest));
      seconds_per_round = (elapsed() - before) / batch;
      rounds += batch;
    }
  }

  void time_all(int rounds, std::string_view stage) {
    std::vector<CostTable> batch(plans_.size());
    sweep(stage, true, [&](Lane&, Subject& subject, size_t entry) {
      subject.prepare_for(experiment_.variants);
      const auto tables = time_entry(subject, entries_[entry].name, experiment_, rounds);
      const std::scoped_lock lock(mutex_);
      for (size_t i = 0; i < tables.size(); ++i) {
        if (!was_timed(comparisons_[i].modules[entry])) continue;
        if (!tables[i])
          throw Error("'{}' failed in a later round, though not at first; leave it out, or run without --resolve",
                      entries_[entry].name);
        batch[i].add_modules(*tables[i]);
      }
    });
    for (size_t i = 0; i < batch.size(); ++i)
      if (batch[i].rounds() > 0) costs_[i].add_rounds(batch[i]);
  }

  std::vector<const ComparisonPlan*> plans_;
  Experiment experiment_;
  const RunSettings& settings_;
  Workspace workspace_;
  ResultCache cache_;
  std::vector<CorpusEntry> entries_;
  const Progress& progress_;
  RunResult& result_;

  std::vector<size_t> order_;
  std::vector<int64_t> sizes_;
  std::mutex mutex_;
  std::vector<Comparison> comparisons_;
  std::vector<CostTable> costs_;
  std::vector<size_t> pipeline_source_;
};

}  // namespace

RunResult run_comparisons(const std::vector<ComparisonPlan>& plans, const Progress& progress) {
  RunResult result{
      {.pipediff = PIPEDIFF_VERSION, .started = fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)))}};
  result.report.comparisons.resize(plans.size());
  for (const std::vector<size_t>& group : group_plans(plans)) {
    std::vector<const ComparisonPlan*> members;
    members.reserve(group.size());
    for (const size_t plan : group) members.push_back(&plans[plan]);
    std::vector<Comparison> comparisons = ExperimentRun(members, progress, result).run();
    for (size_t i = 0; i < group.size(); ++i) result.report.comparisons[group[i]] = std::move(comparisons[i]);
  }
  return result;
}

ComparisonPlan plan_to_repeat(const Comparison& comparison, const ModuleResult& module) {
  ComparisonPlan plan{
      comparison.name, {module.input}, {parse_variant(comparison.baseline), parse_variant(comparison.candidate)}};
  if (module.more_inputs) std::ranges::copy(*module.more_inputs, std::back_inserter(plan.inputs));
  plan.settings.run.only_modules = {module.name};
  for (const std::string& option : comparison.options) {
    const size_t equals = option.find('=');
    apply_setting(plan.settings, option.substr(2, equals - 2),
                  equals == std::string::npos ? "true" : option.substr(equals + 1));
  }
  return plan;
}

}  // namespace pipediff
