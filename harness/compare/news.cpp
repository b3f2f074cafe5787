#include "compare/news.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/core/demangle.hpp>
#include <set>

#include "compare/baseline.h"
#include "compare/verdict.h"
#include "model/utf8_json.h"

namespace pipediff {
namespace {

using Differences = std::map<std::string, KnownDifference>;

struct Change {
  NewsKind kind;
  std::string words;
};

int reach(const KnownDifference& difference) {
  return difference.extent == "code" ? 2 : difference.extent == "details" ? 1 : 0;
}

double change_in(const KnownDifference& difference, const std::string& count) {
  const auto entry = difference.changes.find(count);
  return entry == difference.changes.end() ? 0 : entry->second;
}

/// A difference grows when any of its counts moves away from zero, or past it.
std::optional<Change> change_of(const KnownDifference& then, const KnownDifference& now) {
  const auto count_text = [&](const std::string& count) {
    return fmt::format("{} {:+}, was {:+}", count, change_in(now, count), change_in(then, count));
  };
  for (const auto& [count, change] : now.changes)
    if (const double before = change_in(then, count); change > std::max(0.0, before) || change < std::min(0.0, before))
      return Change{NewsKind::grew, "differs more: " + count_text(count)};
  if (now.loses_vector_loop && !then.loses_vector_loop) return Change{NewsKind::grew, "now loses a vector loop"};
  if (reach(now) > reach(then))
    return Change{NewsKind::grew, fmt::format("now differs in {}, not only in {}", now.extent, then.extent)};
  for (const auto& [count, before] : then.changes)
    if (change_in(now, count) != before) return Change{NewsKind::shrank, "differs less: " + count_text(count)};
  if (reach(now) < reach(then) || now.loses_vector_loop != then.loses_vector_loop)
    return Change{NewsKind::shrank, "differs less"};
  if (!now.pass.empty() && !then.pass.empty() && now.pass != then.pass)
    return Change{NewsKind::changed, "no longer starts to differ in " + then.pass};
  return std::nullopt;
}

std::string failure_words(const KnownFailure& failure) {
  return fmt::format("{} ({}){}{}", name_of(failure.status),
                     failure.side == Side::both ? "both sides" : name_of(failure.side),
                     failure.pass.empty() ? "" : " in ", failure.pass);
}

/// Which limit a runaway pass meets first depends on the machine.
bool same_fault(const KnownFailure& then, const KnownFailure& now) {
  const auto kind = [](Status status) { return status == Status::out_of_memory ? Status::hang : status; };
  return kind(then.status) == kind(now.status) && then.pass == now.pass &&
         (then.side == now.side || then.side == Side::both);
}

class ModuleNews {
 public:
  /// `binding`: whether what the baseline lacks is a regression.
  ModuleNews(BaselineCheck& check, const std::string& module, bool binding)
      : check_(check), module_(module), binding_(binding) {}

  void add_failure(const std::optional<KnownFailure>& then, const std::optional<KnownFailure>& now) {
    if (then && then == now)
      ++check_.known;
    else if (then && now && same_fault(*then, *now))
      add({NewsKind::changed, fmt::format("{}, was {}", failure_words(*now), failure_words(*then))}, now->pass);
    else if (now)
      add({NewsKind::appeared, "new " + failure_words(*now)}, now->pass);
    else if (then)
      add({NewsKind::fixed, failure_words(*then) + " is fixed"}, then->pass);
  }

  void add_differences(const Differences& then, const Differences& now) {
    for (const auto& [name, difference] : now) {
      const auto stored = then.find(name);
      std::optional<Change> change =
          stored == then.end() ? Change{NewsKind::appeared, "newly differs"} : change_of(stored->second, difference);
      if (!change) {
        ++check_.known;
        continue;
      }
      if (!difference.pass.empty()) change->words += ", starting in " + difference.pass;
      add(*change, difference.pass, name);
    }
    for (const auto& [name, difference] : then)
      if (!now.contains(name)) add({NewsKind::fixed, "no longer differs"}, difference.pass, name);
  }

 private:
  void add(const Change& change, const std::string& pass, const std::optional<std::string>& symbol = std::nullopt) {
    const std::string subject = !symbol                     ? ""
                                : symbol->starts_with("_Z") ? boost::core::demangle(symbol->c_str()) + " "
                                                            : *symbol + " ";
    check_.news.push_back({.kind = change.kind,
                           .regression = binding_ && change.kind <= NewsKind::grew,
                           .module = module_,
                           .symbol = symbol,
                           .pass = pass.empty() ? std::nullopt : std::optional(pass),
                           .message = fmt::format("{}: {}{}", module_, subject, change.words)});
  }

  BaselineCheck& check_;
  const std::string& module_;
  bool binding_;
};

void note_modules(BaselineCheck& check, std::string_view what, const std::vector<std::string>& modules) {
  if (modules.empty()) return;
  check.notes.push_back(fmt::format("{}: {}{}.", what, modules.front(),
                                    modules.size() > 1 ? fmt::format(" and {} more", modules.size() - 1) : ""));
}

/// Takes out the regressions that the news replace, and returns their modules.
std::set<std::string> take_module_regressions(Comparison& comparison) {
  std::set<std::string> modules;
  std::erase_if(comparison.regressions, [&](const Regression& regression) {
    const bool replaced = regression.module && (regression.kind == RegressionKind::failure ||
                                                regression.kind == RegressionKind::expectation);
    if (replaced) modules.insert(*regression.module);
    return replaced;
  });
  return modules;
}

}  // namespace

void judge_against(Comparison& comparison, const std::string& target, const Baseline& stored, NewsOptions options) {
  const Baseline current = baseline_of(comparison, target);
  BaselineCheck& check = comparison.stored_baseline.emplace();
  check.notes = mismatches(stored.setup, current.setup);
  const bool same_setup = check.notes.empty();
  // An edited suite is still judged: its author can record it again, and silence would last for ever.
  if (const auto& variants = stored.setup.variants; variants != current.setup.variants)
    check.notes.push_back(fmt::format("The baseline compares {} with {}.", variants.baseline, variants.candidate));

  const std::set<std::string> regressed_anyway = take_module_regressions(comparison);
  const KnownModule nothing_known;
  std::vector<std::string> added, altered, gone;
  for (const ModuleResult& module : comparison.modules) {
    if (module.status == Status::unreadable) continue;
    const auto& [name, now] = *current.modules.find(as_in_json(module.name));
    const bool is_stored = stored.modules.contains(name);
    const KnownModule& then = is_stored ? stored.modules.at(name) : nothing_known;
    if (then.input != now.input) (is_stored ? altered : added).push_back(module.name);
    const bool comparable = options.strict || (same_setup && then.input == now.input);
    if (!comparable) check.unchecked.push_back(module.name);

    // A failure hid the module's differences, so those that its fix uncovers are not new.
    const bool uncovered = then.failure && !now.failure;
    ModuleNews news(check, module.name, (comparable && !uncovered) || regressed_anyway.contains(module.name));
    news.add_failure(then.failure, now.failure);
    if (now.failure) continue;
    news.add_differences(then.functions, now.functions);
    news.add_differences(then.globals, now.globals);
  }
  for (const auto& [name, module] : stored.modules)
    if (options.whole_corpus && !current.modules.contains(name)) gone.push_back(name);
  note_modules(check, "The baseline is from another input for", altered);
  note_modules(check, "The baseline's corpus lacks", added);
  note_modules(check, "Only the baseline's corpus has", gone);

  std::ranges::stable_sort(check.news, {}, [](const News& news) {
    return std::tuple(!news.regression, news.symbol.has_value(), news.kind);
  });
  for (const News& news : check.news)
    if (news.regression)
      comparison.regressions.push_back(
          {news.symbol ? RegressionKind::baseline : RegressionKind::failure, news.module, news.message});
  comparison.verdict = verdict_of(comparison);
}

}  // namespace pipediff
