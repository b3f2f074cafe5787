#include "compare/shard_merge.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "compare/baseline.h"
#include "compare/verdict.h"
#include "model/error.h"

namespace pipediff {
namespace {

Comparison without_results(const Comparison& part) {
  return {.name = part.name,
          .baseline = part.baseline,
          .candidate = part.candidate,
          .llvm = part.llvm,
          .options = part.options,
          .settings = part.settings,
          .portion = part.portion};
}

/// What all shards of a run agree on, by the words for it. Machines may keep the same files in other folders.
std::vector<std::pair<std::string, std::string>> facts_of(const Report& shard) {
  std::vector<std::string_view> names;
  std::ranges::transform(shard.comparisons, std::back_inserter(names), &Comparison::name);
  std::vector<std::pair<std::string, std::string>> facts{
      {"the number of shards", std::to_string(shard.shard->count)},
      {"the version of pipediff", shard.pipediff},
      {"the host", shard.host_triple},
      {"the list of comparisons", fmt::format("{}", fmt::join(names, ", "))}};
  for (const Comparison& part : shard.comparisons) {
    const auto add = [&](std::string_view what, std::string value) {
      facts.emplace_back(fmt::format("the {} of '{}'", what, part.name), std::move(value));
    };
    const Pair<std::string> variants = baseline_of(without_results(part), "").setup.variants;
    std::vector<std::string> options = part.options;
    options.insert(options.end(), part.settings.begin(), part.settings.end());
    add("baseline", variants.baseline);
    add("candidate", variants.candidate);
    add("list of options", fmt::format("{}", fmt::join(options, " ")));
    add("LLVM", part.llvm.baseline + " and " + part.llvm.candidate);
    add("corpus", fmt::format("{} in all, digest {:.12}", part.portion->corpus_modules, part.portion->corpus_digest));
    add("build of LLVM, a plugin or a profile", part.portion->compiler_digest.substr(0, 12));
  }
  return facts;
}

bool is_sound(const Comparison& part) {
  return part.portion && part.portion->places.size() == part.modules.size() &&
         std::ranges::all_of(part.portion->places,
                             [&](int64_t place) { return place >= 0 && place < part.portion->corpus_modules; }) &&
         (!part.time || (part.time->rounds > 0 && enum_named<Counter>(part.time->counter)));
}

Tally tally_of(Comparison part) {
  Tally tally{.opcodes = std::move(part.opcodes),
              .pipelines_from = part.portion->pipelines_from,
              .pipelines = std::move(part.pipelines)};
  for (size_t i = 0; i < part.modules.size(); ++i) tally.modules[part.portion->places[i]] = std::move(part.modules[i]);
  if (part.time) tally.costs = CostTable::of_report(*part.time);
  return tally;
}

}  // namespace

std::string ShardMerge::first_source() const { return sources_.at(model_.shard->index); }

void ShardMerge::check(const Report& shard, const std::string& source) const {
  if (!shard.shard) throw Error("'{}' is the report of a whole run; merge takes those written with --shard", source);
  const auto [index, count] = *shard.shard;
  if (index < 1 || index > count || !std::ranges::all_of(shard.comparisons, is_sound))
    throw Error("'{}' is a damaged shard; run it again", source);
  if (sources_.empty()) return;
  const auto known = facts_of(model_);
  const auto given = facts_of(shard);
  if (const auto [ours, theirs] = std::ranges::mismatch(known, given); ours != known.end() && theirs != given.end())
    throw Error(
        "'{}' is from another run than '{}': {} is '{}', not '{}'; run all shards with one command, on the same files",
        source, first_source(), ours->first, theirs->second, ours->second);
  if (known.size() != given.size())
    throw Error("'{}' has other comparisons than '{}'; run all shards with one command", source, first_source());
  if (const auto earlier = sources_.find(index); earlier != sources_.end())
    throw Error("shard {} of {} is given twice, as '{}' and '{}'; leave one out", index, count, earlier->second,
                source);
}

void ShardMerge::add(Report shard, const std::string& source) {
  check(shard, source);
  if (sources_.empty()) {
    model_ = {shard.format, shard.pipediff, shard.started, shard.host_triple, shard.shard};
    std::ranges::transform(shard.comparisons, std::back_inserter(model_.comparisons), without_results);
    wholes_.resize(shard.comparisons.size());
  }
  sources_[shard.shard->index] = source;
  model_.started = std::min(model_.started, shard.started);
  for (size_t i = 0; i < wholes_.size(); ++i) {
    Comparison& part = shard.comparisons[i];
    Whole& whole = wholes_[i];
    if (part.time) {
      if (whole.counter != Counter::none && name_of(whole.counter) != part.time->counter)
        throw Error("'{}' used the {} counter and another shard the {} counter; choose one with PIPEDIFF_COUNTER",
                    source, part.time->counter, name_of(whole.counter));
      whole.counter = enum_named<Counter>(part.time->counter).value();
    }
    whole.resumed_modules += part.resumed_modules.value_or(0);
    const size_t expected = whole.tally.modules.size() + part.modules.size();
    whole.tally.add(tally_of(std::move(part)));
    if (whole.tally.modules.size() != expected)
      throw Error("'{}' has a module that another shard has too; run all shards with one build of pipediff", source);
  }
}

std::vector<ComparisonPlan> ShardMerge::plans() const {
  std::vector<ComparisonPlan> plans;
  for (const Comparison& comparison : model_.comparisons) {
    Settings& settings = plans.emplace_back(comparison.name).settings;
    apply_options(settings, comparison.options);
    apply_options(settings, comparison.settings);
  }
  return plans;
}

Report ShardMerge::finish(const std::vector<ComparisonPlan>& plans) && {
  constexpr size_t most_listed = 20;
  const int count = model_.shard.value().count;
  std::vector<int> missing;
  for (int64_t index = 1; index <= count && missing.size() < most_listed; ++index)
    if (!sources_.contains(static_cast<int>(index))) missing.push_back(static_cast<int>(index));
  if (!missing.empty())
    throw Error("of {} shards, these are missing: {}{}; run them, such as with --shard {}/{}, and give all the reports",
                count, fmt::join(missing, ", "), count - sources_.size() > most_listed ? " and more" : "", missing[0],
                count);

  for (size_t i = 0; i < wholes_.size(); ++i) {
    Comparison& comparison = model_.comparisons[i];
    Whole& whole = wholes_[i];
    if (std::ssize(whole.tally.modules) != comparison.portion->corpus_modules)
      throw Error("the shards have {} of the {} modules of '{}'; run them all again, with one build of pipediff",
                  whole.tally.modules.size(), comparison.portion->corpus_modules, comparison.name);
    comparison.portion.reset();
    if (whole.resumed_modules > 0) comparison.resumed_modules = whole.resumed_modules;
    comparison.settings = other_options(plans[i].settings);
    std::move(whole.tally).move_into(comparison, whole.counter, plans[i].settings.run.resolve_percent);
    conclude(comparison, plans[i].settings);
  }
  model_.shard.reset();
  return std::move(model_);
}

}  // namespace pipediff
