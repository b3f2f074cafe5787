#include "run/comparisons.h"

#include <fmt/chrono.h>
#include <fmt/ranges.h>
#include <sys/utsname.h>

#include <algorithm>
#include <cmath>
#include <future>
#include <list>
#include <numeric>

#include "compare/budgets.h"
#include "compare/verdict.h"
#include "run/capacity.h"
#include "run/collector.h"
#include "run/counters.h"
#include "run/identity.h"
#include "run/workload.h"
#include "run/workspace.h"

namespace pipediff {
namespace {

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

/// What the experiments of a run have in common.
struct WholeRun {
  const Progress& progress;
  CacheKey key;
  Dealer dealer;
  RunResult result;
  std::list<Journal> journals;
};

CacheKey key_of(const std::vector<ComparisonPlan>& plans) {
  utsname machine{};
  uname(&machine);
  CacheKey key("run");
  key.add(machine.nodename);
  for (const auto& [name, inputs, variants, settings] : plans) {
    const Shard shard = settings.run.shard.value_or(Shard());
    key.add(fmt::format(
        "{}", std::tuple(name, inputs, variants.baseline.text, variants.candidate.text, deciding_options(settings.run),
                         other_options(settings), settings.run.diffs, shard.index, shard.count)));
  }
  return key;
}

std::vector<std::string> names_of(const std::vector<const ComparisonPlan*>& plans) {
  std::vector<std::string> names;
  std::ranges::transform(plans, std::back_inserter(names), &ComparisonPlan::name);
  return names;
}

class ExperimentRun {
 public:
  ExperimentRun(std::vector<const ComparisonPlan*> plans, WholeRun& whole)
      : plans_(std::move(plans)),
        experiment_(experiment_of(plans_)),
        settings_(experiment_.settings),
        workspace_(experiment_.variants, settings_),
        cache_(workspace_.cache(), settings_, experiment_.counter),
        entries_(corpus_for(plans_[0]->inputs, settings_)),
        whole_(whole),
        gate_(settings_.jobs == 0 ? own_capacity() : Capacity()),
        comparisons_(plans_.size()),
        collector_(names_of(plans_)) {}

  std::vector<Comparison> run() && {
    check_module_budgets();
    // The costliest first, so that no core is left with a long module at the end.
    std::ranges::transform(entries_, std::back_inserter(costs_), estimated_cost);
    order_ = whole_.dealer.deal(costs_, experiment_.variants.size());
    const std::optional<double> target_percent = own_target();
    compare_all(timed() ? settings_.runs.value_or(default_rounds) : 1);
    if (target_percent) resolve(*target_percent / 100);
    for (size_t i = 0; i < plans_.size(); ++i) {
      std::move(collector_.tallies[i]).move_into(comparisons_[i], experiment_.counter, target_percent);
      conclude(comparisons_[i], plans_[i]->settings);
    }
    std::ranges::move(collector_.timelines, std::back_inserter(whole_.result.timelines));
    return std::move(comparisons_);
  }

 private:
  bool timed() const { return experiment_.counter == Counter::cpu_time; }

  /// Now, rather than after a long run.
  void check_module_budgets() const {
    std::vector<std::string> names;
    std::ranges::transform(entries_, std::back_inserter(names), &CorpusEntry::name);
    for (const ComparisonPlan* plan : plans_)
      for (const Budget& budget : plan->settings.budgets)
        if (budget.scope == Scope::module) check_budget_name(budget, names);
  }

  double own_cost() const {
    return std::accumulate(order_.begin(), order_.end(), 0.0,
                           [&](double sum, size_t place) { return sum + static_cast<double>(costs_[place]); });
  }

  /// The errors of shards are independent and partly cancel, so each needs less than the whole. Its share is only a
  /// guess, and is taken twice.
  std::optional<double> own_target() const {
    if (!settings_.resolve_percent || order_.empty()) return std::nullopt;
    const double share = own_cost() / static_cast<double>(std::reduce(costs_.begin(), costs_.end()));
    return *settings_.resolve_percent / std::sqrt(std::min(1.0, 2 * share));
  }

  template <class Work>
  void sweep(std::string_view stage, Work work) {
    const double total = own_cost();
    double done = 0;
    std::mutex mutex;
    whole_.progress(stage, 0);
    run_on_lanes(order_.size(), settings_.jobs, timed(), [&](Lane& lane, size_t rank) {
      work(lane, order_[rank]);
      const std::scoped_lock lock(mutex);
      whole_.progress(stage, (done += static_cast<double>(costs_[order_[rank]])) / total);
    });
  }

  template <class Work>
  void with_subject(Lane& lane, size_t place, Work work) {
    Subject subject(lane, entries_[place], workspace_.front_end(), settings_.execute);
    const bool is_lone_source = entries_[place].files.size() == 1 && !entries_[place].files[0].language.empty();
    gate_.run(is_lone_source ? subject.size(experiment_.variants[0]) : costs_[place], experiment_.variants.size(), [&] {
      subject.prepare_for(experiment_.variants);
      work(subject);
    });
  }

  /// The digest of the corpus cannot see a source's headers, and this can.
  std::string compiled_digest(Subject& subject, size_t place) const {
    std::string digest;
    if (std::ranges::any_of(entries_[place].files, [](const SourceFile& file) { return !file.language.empty(); }))
      for (const Variant& variant : experiment_.variants) digest += subject.input_digest(variant);
    return digest;
  }

  /// Into the cache, on a spare core, while the worker loads LLVM. An error comes again when the module is read.
  std::future<void> compile_lone_source() const {
    if (order_.size() != 1) return {};
    const std::vector<SourceFile>& files = entries_[order_[0]].files;
    if (files.size() != 1 || files[0].language.empty()) return {};
    return std::async(std::launch::async, [&] { workspace_.front_end().read(files[0], experiment_.variants[0]); });
  }

  void compare_all(int rounds) {
    // On a lane, whose LLVM is then loaded only once.
    std::once_flag begun;
    const std::future<void> lone_source = compile_lone_source();
    sweep(plans_[0]->name, [&](Lane& lane, size_t place) {
      // A second lane gets ready to take a lone module's later rounds.
      lane.share(order_.size() == 1 && timed() && rounds > 2 && !lone_source.valid() ? 2 : 0,
                 [&](Lane& taker, size_t) { taker.server(experiment_.variants[0]); });
      lane.server(experiment_.variants[0]);  // Rather than wait idly for the first lane.
      std::call_once(begun, [&] { begin(lane); });
      if (lone_source.valid()) lone_source.wait();
      if (collector_.resumed().contains(static_cast<int64_t>(place))) return;
      with_subject(lane, place, [&](Subject& subject) {
        const CorpusEntry& entry = entries_[place];
        std::vector<MatchResult> results = compare_entry(lane, subject, entry.name, experiment_, cache_, rounds);
        for (MatchResult& result : results) {
          result.module.name = entry.name;
          result.module.input = entry.input;
          if (!entry.more_inputs.empty()) result.module.more_inputs = entry.more_inputs;
        }
        collector_.add(static_cast<int64_t>(place), compiled_digest(subject, place), std::move(results));
      });
    });
    if (Lane lane; order_.empty()) begin(lane);
    collector_.finish_modules();
  }

  void begin(Lane& lane) {
    // An untimed run has the cache, and a trace is too large to keep.
    const bool has_journal = timed() && settings_.cache && !settings_.spans;
    const std::string corpus = has_journal || settings_.shard ? corpus_digest(entries_, workspace_.cache()) : "";
    if (has_journal) resume(lane, corpus);
    for (size_t i = 0; i < plans_.size(); ++i) {
      const auto& [name, inputs, variants, settings] = *plans_[i];
      Comparison& comparison = comparisons_[i] = {
          .name = name,
          .baseline = variants.baseline.text,
          .candidate = variants.candidate.text,
          .llvm = {lane.server(variants.baseline).llvm.version, lane.server(variants.candidate).llvm.version},
          .options = deciding_options(settings_),
          .settings = other_options(settings)};
      if (!collector_.resumed().empty()) comparison.resumed_modules = std::ssize(collector_.resumed());
      if (settings_.shard)
        comparison.portion = {corpus, compiler_digest(lane, variants, workspace_.cache()), std::ssize(entries_)};
    }
    whole_.result.report.host_triple = lane.server(experiment_.variants[0]).llvm.host_triple;
  }

  void resume(Lane& lane, const std::string& corpus) {
    CacheKey key = whole_.key;
    key.add(std::to_string(whole_.journals.size())).add(corpus).add(lane.server(experiment_.variants[0]).llvm.host_cpu);
    for (const Variant& variant : experiment_.variants) key.add(variant_key(lane, variant, file_stamp).digest());
    Journal& journal =
        whole_.journals.emplace_back(workspace_.cache().folder().parent_path() / "pipediff-journals", key);
    collector_.resume(journal, [&](int64_t place) {
      std::string digest;
      with_subject(lane, place, [&](Subject& subject) { digest = compiled_digest(subject, place); });
      return digest;
    });
  }

  /// Adds batches of rounds. Each is sized from the noise so far and never from the result, which keeps the interval
  /// valid.
  void resolve(double target) {
    constexpr double headroom = 1.15;
    constexpr int fewest_rounds = 4;
    constexpr int most_growth = 3;
    std::erase_if(order_, [&](size_t place) {
      return std::ranges::none_of(collector_.tallies,
                                  [&](const Tally& tally) { return was_timed(tally.modules.at(place)); });
    });
    double seconds_per_round = collector_.seconds();
    for (int rounds = 0; true;) {
      double widest = 0;
      for (const Tally& tally : collector_.tallies) {
        if (tally.costs.rounds() == 0) continue;
        widest = std::max(widest, tally.costs.resolution());
        if (rounds == 0) seconds_per_round /= rounds = tally.costs.rounds();
      }
      const double before = collector_.seconds();
      const double wanted = std::clamp<double>(rounds * (headroom * std::pow(widest / target, 2) - 1), fewest_rounds,
                                               std::max(fewest_rounds, most_growth * rounds));
      // An even number, so that each side leads as often as the other.
      const int batch =
          static_cast<int>(std::min(wanted + 1, (settings_.resolve_seconds - before) / seconds_per_round)) / 2 * 2;
      if (widest <= target || batch < 2) return;
      time_all(batch, fmt::format("±{:.2f}% so far", 100 * widest));
      seconds_per_round = (collector_.seconds() - before) / batch;
      rounds += batch;
    }
  }

  void time_all(int rounds, std::string_view stage) {
    std::vector<CostTable> batch(plans_.size());
    std::mutex mutex;
    sweep(stage, [&](Lane& lane, size_t place) {
      with_subject(lane, place, [&](Subject& subject) {
        const auto tables = time_entry(subject, entries_[place].name, experiment_, rounds);
        const std::scoped_lock lock(mutex);
        for (size_t i = 0; i < tables.size(); ++i) {
          if (!was_timed(collector_.tallies[i].modules.at(place))) continue;
          if (!tables[i])
            throw Error("'{}' failed in a later round, though not at first; leave it out, or run without --resolve",
                        entries_[place].name);
          batch[i].add_modules(*tables[i]);
        }
      });
    });
    collector_.add_rounds(batch);
  }

  std::vector<const ComparisonPlan*> plans_;
  Experiment experiment_;
  const RunSettings& settings_;
  Workspace workspace_;
  ResultCache cache_;
  std::vector<CorpusEntry> entries_;
  WholeRun& whole_;
  MemoryGate gate_;

  std::vector<int64_t> costs_;
  std::vector<size_t> order_;  ///< The places in the corpus that this shard has.
  std::vector<Comparison> comparisons_;
  Collector collector_;
};

}  // namespace

RunResult run_comparisons(const std::vector<ComparisonPlan>& plans, const Progress& progress) {
  const std::optional<Shard> shard = plans.empty() ? std::nullopt : plans[0].settings.run.shard;
  WholeRun whole{progress, key_of(plans), Dealer(shard.value_or(Shard()))};
  Report& report = whole.result.report = {.pipediff = PIPEDIFF_VERSION,
                                          .started = fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr))),
                                          .shard = shard};
  report.comparisons.resize(plans.size());
  for (const std::vector<size_t>& group : group_plans(plans)) {
    std::vector<const ComparisonPlan*> members;
    members.reserve(group.size());
    for (const size_t plan : group) members.push_back(&plans[plan]);
    std::vector<Comparison> comparisons = ExperimentRun(members, whole).run();
    for (size_t i = 0; i < group.size(); ++i) report.comparisons[group[i]] = std::move(comparisons[i]);
  }
  // Before any report is written, so that no time can ever be in two.
  for (Journal& journal : whole.journals) journal.remove();
  return std::move(whole.result);
}

ComparisonPlan plan_to_repeat(const Comparison& comparison, const ModuleResult& module) {
  ComparisonPlan plan{
      comparison.name, {module.input}, {parse_variant(comparison.baseline), parse_variant(comparison.candidate)}};
  if (module.more_inputs) std::ranges::copy(*module.more_inputs, std::back_inserter(plan.inputs));
  plan.settings.run.only_modules = {module.name};
  apply_options(plan.settings, comparison.options);
  return plan;
}

}  // namespace pipediff
