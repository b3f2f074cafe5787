#include "model/settings.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <ranges>

#include "model/error.h"

namespace pipediff {
namespace {

using Value = std::string_view;

template <class Number>
Number number(Value text, Number least, Number most) {
  Number value{};
  const auto [end, problem] = std::from_chars(text.begin(), text.end(), value);
  if (problem != std::errc() || end != text.end() || !(value >= least && value <= most))
    throw Error("'{}' is not a {}number from {} to {}", text, std::is_integral_v<Number> ? "whole " : "", least, most);
  return value;
}

double percent(Value text, double least) {
  return number(text.substr(0, text.size() - (text.ends_with('%') ? 1 : 0)), least, 1e6);
}

bool switched_on(Value text) {
  if (text != "true" && text != "false") throw Error("'{}' is neither true nor false", text);
  return text == "true";
}

template <NamedEnum Enum>
Enum choice(Value kind, Value text) {
  if (const auto value = enum_named<Enum>(text)) return *value;
  throw Error("{}", unknown_name(kind, text, enum_names<Enum>()));
}

void add_ignored(Settings& settings, Value kinds) {
  for (const auto part : std::views::split(kinds, ',')) {
    const Value kind(part.begin(), part.end());
    Ignored& ignored = settings.run.ignored;
    bool* which = kind == "flags"        ? &ignored.flags
                  : kind == "attributes" ? &ignored.attributes
                  : kind == "metadata"   ? &ignored.metadata
                                         : nullptr;
    if (which == nullptr) throw Error("{}", unknown_name("kind", kind, {"flags", "attributes", "metadata"}));
    *which = true;
  }
}

void add_budget(Settings& settings, Value text) {
  const size_t equals = text.rfind('=');
  if (equals == Value::npos)
    throw Error("'{}' has no limit; write it like time=2%, ir/module/NAME=0% or time/pass/licm=10%", text);
  const Value limit = text.substr(equals + 1);
  Value subject = text.substr(0, equals);
  const auto next_part = [&] {
    const Value part = subject.substr(0, subject.find('/'));
    subject.remove_prefix(std::min(subject.size(), part.size() + 1));
    return part;
  };
  Budget budget{.metric = choice<Metric>("metric", next_part())};
  if (!subject.empty()) budget.scope = choice<Scope>("scope", next_part());
  budget.name = subject;
  if (budget.name.empty() != (budget.scope == Scope::total))
    throw Error("'{}' must name a module or a pass, or * for each", text);
  if (budget.scope == Scope::pass && budget.metric != Metric::time)
    throw Error("'{}': a pass can only have a budget for time", text);
  if (limit != "none") budget.percent = percent(limit, 0);
  settings.budgets.push_back(std::move(budget));
}

std::string budget_text(const Budget& budget) {
  return fmt::format("{}{}={}", name_of(budget.metric),
                     budget.scope == Scope::total ? "" : fmt::format("/{}/{}", name_of(budget.scope), budget.name),
                     budget.percent ? fmt::format("{}%", *budget.percent) : "none");
}

void expect(Settings& settings, Value outcome) {
  if (outcome != "same" && outcome != "any") throw Error("{}", unknown_name("expectation", outcome, {"same", "any"}));
  settings.expect_same = outcome == "same";
}

constexpr auto settings_table = std::to_array<Setting>({
    {"measure", "time|instructions|none", "What compile cost is measured in (time)",
     [](Settings& s, Value v) { s.run.measure = choice<Measure>("measure", v); }},
    {"runs", "N", "Timed rounds (6)", [](Settings& s, Value v) { s.run.runs = number(v, 1, 100'000); }},
    {"resolve", "PERCENT", "Go on until the total's interval is within this",
     [](Settings& s, Value v) { s.run.resolve_percent = percent(v, 0.001); }},
    {"resolve-seconds", "SECONDS", "The time that --resolve may take (600)",
     [](Settings& s, Value v) { s.run.resolve_seconds = number(v, 0.001, 1e7); }},
    {"codegen", "", "Also generate and compare machine code",
     [](Settings& s, Value v) { s.run.codegen = switched_on(v); }},
    {"blame", "", "Name the pass behind every difference", [](Settings& s, Value v) { s.run.blame = switched_on(v); }},
    {"execute", "", "Run both outputs of each input that has a main, and compare what they do",
     [](Settings& s, Value v) { s.run.execute = switched_on(v); }},
    {"program", "", "The inputs are one program, linked together",
     [](Settings& s, Value v) { s.run.program = switched_on(v); }},
    {"link-flag", "FLAG", "For the link of --program; may be repeated",
     [](Settings& s, Value v) { s.run.link_flags.emplace_back(v); }},
    {"argument", "WORD", "For the training and test runs of --program; may be repeated",
     [](Settings& s, Value v) { s.run.arguments.emplace_back(v); }},
    {"diffs", "", "Put the diff of every function into the report",
     [](Settings& s, Value v) { s.run.diffs = switched_on(v); }},
    {"expect", "same", "Any difference is a regression", expect},
    {"ignore", "flags,attributes,metadata", "Leave those kinds out of the diff", add_ignored},
    {"budget", "METRIC[/SCOPE/NAME]=PERCENT", "The growth that is no regression (time=1%)", add_budget},
    {"module", "NAME", "Only this module of the inputs; may be repeated",
     [](Settings& s, Value v) { s.run.only_modules.emplace_back(v); }},
    {"timeout", "SECONDS", "CPU time for each module and side (120)",
     [](Settings& s, Value v) { s.run.timeout_seconds = number(v, 0.001, 1e7); }},
    {"memory", "MIB", "Memory for each module and side (4096)",
     [](Settings& s, Value v) { s.run.memory_mib = number<int64_t>(v, 1, 1 << 30); }},
    {"jobs", "N", "Modules at a time (as many as there are cores and memory for)",
     [](Settings& s, Value v) { s.run.jobs = number(v, 1, 4096); }},
    {"no-cache", "", "Neither use nor store cached results",
     [](Settings& s, Value v) { s.run.cache = !switched_on(v); }},
});

}  // namespace

std::span<const Setting> all_settings() { return settings_table; }

void apply_setting(Settings& settings, std::string_view name, std::string_view value) {
  const auto* setting = std::ranges::find(settings_table, name, &Setting::name);
  if (setting == settings_table.end()) throw Error("there is no option '{}'; upgrade pipediff", name);
  try {
    setting->apply(settings, value);
  } catch (const Error& error) {
    throw Error("{}: {}", name, error.what());
  }
}

void check_settings(const Settings& settings) {
  const RunSettings& run = settings.run;
  if (run.resolve_percent && run.measure != Measure::time)
    throw Error("--resolve repeats timed rounds; use it with --measure time");
  if (run.resolve_percent && run.runs == 1)
    throw Error("--resolve needs at least two rounds to start from; raise --runs or leave it out");
  if (!run.program && !(run.link_flags.empty() && run.arguments.empty()))
    throw Error("--link-flag and --argument are for --program; in a manifest, give them to the program");
  if (run.spans && run.measure == Measure::none) throw Error("a trace needs a cost to show; leave out --measure none");
  for (const Budget& budget : settings.budgets) {
    if (!budget.percent) continue;
    if (budget.metric == Metric::time &&
        (run.measure == Measure::none || (run.measure == Measure::time && run.runs == 1)))
      throw Error(
          "a budget for time cannot be checked with --measure none or --runs 1; measure more, or set time=none");
    if (budget.metric == Metric::memory && run.measure != Measure::time)
      throw Error("a budget for memory needs --measure time");
    if (budget.metric >= Metric::machine && !run.codegen)
      throw Error("a budget for {} needs --codegen", name_of(budget.metric));
  }
}

std::vector<std::string> deciding_options(const RunSettings& settings) {
  std::vector<std::string> options;
  if (settings.codegen) options.emplace_back("--codegen");
  if (settings.blame) options.emplace_back("--blame");
  if (settings.program) options.emplace_back("--program");
  for (const std::string& flag : settings.link_flags) options.push_back("--link-flag=" + flag);
  for (const std::string& word : settings.arguments) options.push_back("--argument=" + word);
  if (settings.ignored.flags) options.emplace_back("--ignore=flags");
  if (settings.ignored.attributes) options.emplace_back("--ignore=attributes");
  if (settings.ignored.metadata) options.emplace_back("--ignore=metadata");
  return options;
}

std::vector<std::string> other_options(const Settings& settings) {
  const RunSettings& run = settings.run;
  const RunSettings usual;
  std::vector<std::string> options;
  const auto add = [&](std::string_view name, const auto& value) {
    options.push_back(fmt::format("--{}={}", name, value));
  };
  if (run.measure != usual.measure) add("measure", name_of(run.measure));
  if (run.runs) add("runs", *run.runs);
  if (run.resolve_percent) add("resolve", *run.resolve_percent);
  if (run.resolve_seconds != usual.resolve_seconds) add("resolve-seconds", run.resolve_seconds);
  if (run.execute) options.emplace_back("--execute");
  if (run.timeout_seconds != usual.timeout_seconds) add("timeout", run.timeout_seconds);
  if (run.memory_mib != usual.memory_mib) add("memory", run.memory_mib);
  for (const std::string& name : run.only_modules) add("module", name);
  if (settings.expect_same) add("expect", "same");
  for (const Budget& budget : settings.budgets) add("budget", budget_text(budget));
  return options;
}

void apply_options(Settings& settings, const std::vector<std::string>& options) {
  for (const Value option : options) {
    if (!option.starts_with("--")) throw Error("'{}' is not an option", option);
    const size_t equals = option.find('=');
    apply_setting(settings, option.substr(2, equals - 2), equals == Value::npos ? "true" : option.substr(equals + 1));
  }
}

Shard parse_shard(std::string_view text) try {
  constexpr int most_shards = 100'000;
  const size_t slash = text.find('/');
  if (slash == Value::npos) throw Error("'{}' has no count", text);
  const int count = number(text.substr(slash + 1), 1, most_shards);
  return {number(text.substr(0, slash), 1, count), count};
} catch (const Error& error) {
  throw Error("shard: {}; write 1/8 for the first of eight", error.what());
}

}  // namespace pipediff
