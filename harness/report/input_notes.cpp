#include "report/input_notes.h"

#include <fmt/core.h>

#include "report/text.h"

namespace pipediff {
namespace {

std::string_view explanation(InputWarning warning) {
  switch (warning) {
    case InputWarning::optnone:
      return "optnone, so passes skip the code; compile with -O2 -Xclang -disable-llvm-passes, not -O0";
    case InputWarning::optimised:
      return "already optimised, so passes find little to do; compile with -O2 -Xclang -disable-llvm-passes";
    case InputWarning::probes:
      return "already given pseudo probes, so no side is without them; compile without -fpseudo-probe-for-profiling";
  }
  return "";
}

}  // namespace

std::vector<std::string> input_notes(const WarnedModules& warned) {
  constexpr size_t longest_name = 60;
  std::vector<std::string> notes;
  for (const auto& [warning, names] : warned) {
    const std::string first = clipped(names.front(), longest_name);
    notes.push_back(fmt::format(
        "Warning: {} {}.",
        names.size() == 1 ? first + " is"
                          : fmt::format("{} and {} are", first, counted(std::ssize(names) - 1, "other module")),
        explanation(warning)));
  }
  return notes;
}

std::vector<std::string> input_notes(const Comparison& comparison) {
  WarnedModules warned;
  for (const ModuleResult& module : comparison.modules)
    for (const InputWarning warning : module.warnings.value_or(std::vector<InputWarning>()))
      warned[warning].push_back(module.name);
  return input_notes(warned);
}

}  // namespace pipediff
