#include "compare/baseline.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/tokenizer.hpp>

#include "model/utf8_json.h"

namespace pipediff {
namespace {

constexpr size_t digest_length = 12;

std::string without_folders(const std::string& variant) {
  std::vector<std::string> words;
  for (std::string word : boost::tokenizer(variant, boost::escaped_list_separator<char>("", " ", "\""))) {
    for (const std::string_view name : {"plugin=", "pgo-use=", "sample-use=", "llvm="})
      if (const size_t slash = word.rfind('/', word.size() - 2); word.starts_with(name) && slash != std::string::npos)
        word.erase(name.size(), slash + 1 - name.size());
    words.push_back(std::move(word));
  }
  return as_in_json(fmt::format("{}", fmt::join(words, " ")));
}

KnownDifference known_difference(const FunctionResult& function) {
  KnownDifference known{.extent = function.stage == Stage::codegen ? "codegen"
                                  : function.only_differs_in       ? "details"
                                                                   : "code",
                        .loses_vector_loop = function.no_longer_vectorised,
                        .pass = function.first_pass.value_or("")};
  const auto add = [&](const char* name, const auto& pair) {
    if (pair && pair->baseline != pair->candidate)
      known.changes[name] = static_cast<double>(pair->candidate - pair->baseline);
  };
  const Counts& counts = function.counts;
  add("ir", counts.ir);
  add("machine", counts.machine);
  add("text-bytes", counts.text_bytes);
  add("stack-bytes", counts.stack_bytes);
  add("spills", counts.spills);
  // The last digits of a weighted cost depend on the order of addition.
  if (const auto& cost = counts.weighted_cost)
    if (const double change = cost->candidate - cost->baseline;
        std::abs(change) > std::max(0.01, 1e-9 * cost->baseline))
      known.changes["weighted-cost"] = std::stod(fmt::format("{:.3g}", change));
  return known;
}

std::string pair_text(const Pair<std::string>& pair) {
  return pair.baseline == pair.candidate ? pair.baseline : pair.baseline + " and " + pair.candidate;
}

/// Blame names the causes of differences, and changes none of them.
std::string options_text(std::vector<std::string> options) {
  std::erase(options, "--blame");
  return options.empty() ? "no options" : fmt::format("{}", fmt::join(options, " "));
}

KnownModule known_module(const ModuleResult& module) {
  KnownModule known{module.input_digest.substr(0, digest_length)};
  if (is_failure(module.status)) {
    const Failure failure = module.failure.value_or(Failure());
    const bool at_a_limit = module.status == Status::hang || module.status == Status::out_of_memory;
    known.failure = {module.status, failure.side, at_a_limit ? "" : failure.pass.value_or("")};
    return known;
  }
  for (const FunctionResult& function : module.functions)
    known.functions[as_in_json(function.name)] = known_difference(function);
  for (const GlobalResult& global : module.globals) known.globals[as_in_json(global.name)] = {.extent = "code"};
  return known;
}

}  // namespace

Baseline baseline_of(const Comparison& comparison, const std::string& target) {
  Baseline baseline{comparison.name,
                    {{without_folders(comparison.baseline), without_folders(comparison.candidate)},
                     comparison.llvm,
                     target,
                     comparison.options}};
  for (const ModuleResult& module : comparison.modules)
    if (module.status != Status::unreadable) baseline.modules[as_in_json(module.name)] = known_module(module);
  return baseline;
}

std::vector<std::string> mismatches(const Setup& stored, const Setup& now) {
  std::vector<std::string> reasons;
  const auto compare = [&](std::string_view phrase, const std::string& then, const std::string& here) {
    if (then != here) reasons.push_back(fmt::format("The baseline is {} {}, not {}.", phrase, then, here));
  };
  compare("from LLVM", pair_text(stored.llvm), pair_text(now.llvm));
  compare("for the target", stored.target, now.target);
  compare("from a run with", options_text(stored.options), options_text(now.options));
  return reasons;
}

}  // namespace pipediff
