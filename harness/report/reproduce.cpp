#include "report/reproduce.h"

#include <algorithm>
#include <set>

#include "report/movers.h"
#include "report/text.h"

namespace pipediff {
namespace {

constexpr size_t most_inputs = 20;

/// A budget for a module or a pass that the command does not have would be an error.
bool suits_one_module(const std::string& option, const Comparison& comparison, const ModuleResult& module) {
  if (option.starts_with("--module=")) return false;
  if (!option.starts_with("--budget=")) return true;
  const size_t slash = option.find('/');
  if (slash == std::string::npos || (comparison.modules.size() == 1 && !comparison.portion)) return true;
  const std::string subject = option.substr(slash + 1, option.rfind('=') - slash - 1);
  return subject == "pass/*" || subject == "module/*" || subject == "module/" + module.name;
}

std::vector<std::string> ab_arguments(const Comparison& comparison, const ModuleResult& module, bool expect_same,
                                      bool whole_corpus) {
  std::vector<std::string> arguments = repeat_arguments("ab", comparison, module);
  for (const std::string& option : comparison.settings)
    if (whole_corpus || suits_one_module(option, comparison, module)) arguments.push_back(option);
  if (!comparison.settings.empty()) return arguments;
  // A report from before there were settings shows these two in its results.
  if (expect_same) arguments.insert(arguments.end(), {"--expect", "same"});
  if (!comparison.time || comparison.time->unit != "seconds")
    arguments.insert(arguments.end(), {"--measure", comparison.time ? "instructions" : "none"});
  return arguments;
}

const ModuleResult* module_named(const Comparison& comparison, const std::string& name) {
  const auto module = std::ranges::find(comparison.modules, name, &ModuleResult::name);
  return module == comparison.modules.end() ? nullptr : &*module;
}

const ModuleResult& most_changed(const Comparison& comparison) {
  if (const auto& costs = comparison.time; costs && costs->total.verdict == CostVerdict::slower)
    for (const CostRow* row : cost_movers(costs->modules))
      if (const ModuleResult* module = module_named(comparison, row->name)) return *module;
  const std::vector<const ModuleResult*> movers = module_movers(comparison);
  return movers.empty() ? comparison.modules.front() : *movers.front();
}

}  // namespace

std::string module_command(const Comparison& comparison, const ModuleResult& module, bool expect_same) {
  return shell_command(ab_arguments(comparison, module, expect_same, false));
}

bool expects_same(const Comparison& comparison) {
  return std::ranges::count(comparison.regressions, RegressionKind::expectation, &Regression::kind) != 0;
}

std::string reproduce_command(const Comparison& comparison) {
  if (comparison.modules.empty()) return "";
  if (comparison.stored_baseline)
    for (const News& news : comparison.stored_baseline->news)
      if (news.regression && news.reproducer) return *news.reproducer;
  const bool expect_same = expects_same(comparison);
  if (!comparison.regressions.empty() && comparison.regressions.front().module)
    if (const ModuleResult* module = module_named(comparison, *comparison.regressions.front().module))
      return module_command(comparison, *module, expect_same);

  std::set<std::string> inputs;
  for (const ModuleResult& module : comparison.modules) inputs.insert(module.input);
  if (comparison.modules.size() == 1 || inputs.size() > most_inputs)
    return module_command(comparison, most_changed(comparison), expect_same);
  std::vector<std::string> arguments =
      ab_arguments(comparison, {.name = *inputs.begin(), .input = *inputs.begin()}, expect_same, true);
  arguments.insert(std::next(std::ranges::find(arguments, "ab"), 2), std::next(inputs.begin()), inputs.end());
  return shell_command(arguments);
}

}  // namespace pipediff
