#include "run/reduction.h"

#include <algorithm>

#include "run/inspect.h"
#include "run/llvm_reduce.h"
#include "run/miscompile_trial.h"
#include "run/stock_commands.h"

namespace pipediff {
namespace {

constexpr int64_t small_enough = 30;

// A trial that hangs takes the whole limit. So that starts low, and rises until it is the hang alone that reaches it.
constexpr double first_hang_limit = 0.25;

std::string tool_output(const Toolchain& toolchain, const std::string& tool, std::vector<std::string> arguments,
                        const std::string& module) {
  const ScratchFolder scratch;
  write_file(scratch.path() / "input", module, Durability::disposable);
  arguments.insert(arguments.begin(), {toolchain.tool(tool), "input", "-S", "-o", "-"});
  Completed completed = run_command({arguments, scratch.path()});
  return completed.succeeded() ? std::move(completed.output) : "";
}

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

}  // namespace

Reproducer reduce(Lane& lane, const Pair<Variant>& variants, RunSettings settings, Symptom symptom,
                  const ModuleInput& input, double seconds) {
  const Deadline deadline =
      std::chrono::steady_clock::now() + std::chrono::milliseconds(static_cast<int64_t>(1000 * seconds));
  const Toolchain& toolchain = oldest_toolchain({variants.baseline, variants.candidate});
  std::optional<MiscompileTrial> execution;
  if (symptom.status == Status::miscompile) execution.emplace(lane, variants, settings, symptom, input);
  const auto shows = [&](std::string module) {
    if (module.empty()) return false;
    ModuleInput trial{input.name, std::move(module)};
    return execution ? execution->shows(std::move(trial))
                     : shows_symptom(lane, variants, settings, symptom, std::move(trial));
  };

  // Cutting out the function saves dozens of trials on the whole module.
  std::vector<std::string> starts;
  if (!symptom.function.empty() && !execution)
    for (const char* callees : {"--recursive=false", "--recursive"})
      starts.push_back(tool_output(toolchain, "llvm-extract", {"--func=" + symptom.function, callees}, input.bytes));
  starts.push_back(tool_output(toolchain, "opt", {}, input.bytes));
  const double full_limit = settings.timeout_seconds;
  if (symptom.status == Status::hang) settings.timeout_seconds = std::min(full_limit, first_hang_limit);
  auto start = std::ranges::find_if(starts, shows);
  while (start == starts.end() && settings.timeout_seconds < full_limit) {
    settings.timeout_seconds = std::min(full_limit, 4 * settings.timeout_seconds);
    start = std::ranges::find_if(starts, shows);
  }
  if (start == starts.end())
    throw Error("'{}' does not show this once both sides read it from the same text: {} Reduce a .ll file that does",
                input.name, describe(symptom));

  std::string module = run_llvm_reduce(toolchain, *start, deadline, shows);
  if (symptom.change && instructions_in(lane, variants.candidate, module) > small_enough) {
    symptom.change.reset();
    module = run_llvm_reduce(toolchain, module, deadline, shows);
  }
  if (std::string tidied = without_header(module); shows(tidied)) module = std::move(tidied);

  const bool machine_code = symptom.stage == Stage::codegen && !execution;
  const auto fails = [&](Side other) { return is_failure(symptom.status) && symptom.side != other && !execution; };
  Demonstration baseline = demonstrate(lane, variants.baseline, module, machine_code, fails(Side::candidate));
  Demonstration candidate = demonstrate(lane, variants.candidate, module, machine_code, fails(Side::baseline));
  return {describe(symptom),
          symptom.status,
          symptom.side,
          symptom.function,
          module,
          instructions_in(lane, variants.candidate, input.bytes),
          instructions_in(lane, variants.candidate, module),
          std::chrono::steady_clock::now() > deadline,
          machine_code,
          {std::move(baseline.commands), std::move(candidate.commands)},
          {std::move(baseline.output), std::move(candidate.output)}};
}

}  // namespace pipediff
