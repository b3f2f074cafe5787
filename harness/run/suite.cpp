#include "run/suite.h"

#include <algorithm>

#include "model/error.h"
#include "run/toml_table.h"

namespace pipediff {
namespace {

constexpr size_t most_comparisons = 1000;

std::vector<std::string> keys_with(std::vector<std::string> keys) {
  keys.insert(keys.end(), {"inputs", "baseline"});
  for (const Setting& setting : all_settings()) keys.emplace_back(setting.name);
  return keys;
}

/// Gives an Error from `action` the place of the key.
template <class Action>
auto at_key(const TomlTable& table, const std::string& key, Action action) try {
  return action();
} catch (const Error& error) {
  table.fail(key, error.what());
}

/// Applies the keys that may stand both at the top and in a comparison.
void apply_shared_keys(const TomlTable& table, ComparisonPlan& plan) {
  if (table.has("inputs")) {
    // A source outside a manifest has its path in its IR just as it is given, and no baseline would match an absolute
    // one.
    const fs::path folder = table.folder().is_absolute() ? fs::proximate(table.folder()) : table.folder();
    plan.inputs.clear();
    for (const std::string& input : table.values("inputs"))
      plan.inputs.push_back(folder == "." ? fs::path(input) : folder / input);
  }
  if (const auto baseline = table.text("baseline"))
    plan.variants.baseline =
        at_key(table, "baseline", [&] { return parse_variant(*baseline, nullptr, table.folder()); });
  for (const Setting& setting : all_settings()) {
    const std::string key(setting.name);
    for (const std::string& value : table.values(key))
      at_key(table, key, [&] { apply_setting(plan.settings, key, value); });
  }
}

}  // namespace

Suite read_suite(const fs::path& path, const std::function<void(Settings&)>& override_settings) {
  const TomlTable document = TomlTable::read(path);
  if (!document.has("comparison"))
    document.fail("", "a suite needs at least one [[comparison]]; give a corpus manifest to `pipediff ab`");
  document.allow_only(keys_with({"comparison", "baselines"}));
  ComparisonPlan defaults{.variants = {.baseline = parse_variant("O2")}};
  apply_shared_keys(document, defaults);

  std::vector<ComparisonPlan> plans;
  for (const TomlTable& section : document.sections("comparison")) {
    if (plans.size() == most_comparisons)
      section.fail("", fmt::format("a suite may have at most {} comparisons; split it", most_comparisons));
    section.allow_only(keys_with({"name", "candidate"}));
    ComparisonPlan plan = defaults;
    apply_shared_keys(section, plan);
    const std::string candidate = section.required_text("candidate");
    plan.variants.candidate = at_key(
        section, "candidate", [&] { return parse_variant(candidate, &plan.variants.baseline, section.folder()); });
    plan.name = section.text("name").value_or(candidate);
    if (plan.inputs.empty())
      section.fail("inputs", "this comparison has no 'inputs'; give them here or at the top of the file");
    if (std::ranges::count(plans, plan.name, &ComparisonPlan::name) != 0)
      section.fail("name", fmt::format("another comparison is called '{}'; give each its own 'name'", plan.name));
    override_settings(plan.settings);
    at_key(section, "", [&] { check_settings(plan.settings); });
    plans.push_back(std::move(plan));
  }
  return {std::move(plans), document.folder() / document.text("baselines").value_or("baselines" / path.stem())};
}

}  // namespace pipediff
