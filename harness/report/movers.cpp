#include "report/movers.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>

#include "report/text.h"

namespace pipediff {
namespace {

template <class Number>
double movement(const std::optional<Pair<Number>>& counts) {
  return counts ? std::abs(static_cast<double>(counts->candidate - counts->baseline)) : 0;
}

auto movement_of(const Counts& counts) {
  return std::tuple(movement(counts.weighted_cost), movement(counts.ir), movement(counts.machine));
}

std::string opcode_note(const Comparison& comparison) {
  std::vector<std::pair<int64_t, std::string_view>> changes;
  for (const auto& [opcode, counts] : comparison.opcodes)
    if (counts.candidate != counts.baseline) changes.emplace_back(counts.candidate - counts.baseline, opcode);
  std::ranges::stable_sort(changes, std::greater(), [](const auto& change) { return std::abs(change.first); });
  std::vector<std::string> words;
  for (const auto& [change, opcode] : changes | std::views::take(4))
    words.push_back(fmt::format("{} {}{}", opcode, change > 0 ? "+" : "", grouped(change)));
  return fmt::format("{}", fmt::join(words, ", "));
}

std::string weighted_cost_note(const Comparison& comparison) {
  const std::optional<Pair<double>>& cost = comparison.counts.weighted_cost;
  if (movement(cost) == 0) return "";
  if (const auto branches = comparison.opcodes.find("br");
      branches != comparison.opcodes.end() && branches->second.baseline != branches->second.candidate)
    return "rough: other branches have other guessed frequencies";
  return cost->candidate < cost->baseline ? "a gain" : "a loss";
}

}  // namespace

int64_t differing_functions(const Comparison& comparison) {
  int64_t count = 0;
  for (const ModuleResult& module : comparison.modules) count += std::ssize(module.functions);
  return count;
}

std::string code_summary(const Comparison& comparison) {
  int64_t functions = 0;
  int64_t globals = 0;
  int64_t machine_only = 0;
  for (const ModuleResult& module : comparison.modules) {
    functions += module.functions_compared.value_or(0);
    globals += std::ssize(module.globals);
    machine_only += std::ranges::count(module.functions, Stage::codegen, &FunctionResult::stage);
  }
  const int64_t same = std::ranges::count(comparison.modules, Status::same, &ModuleResult::status);
  const int64_t differing = std::ranges::count(comparison.modules, Status::differs, &ModuleResult::status);
  const int64_t failed = std::ssize(comparison.modules) - same - differing;
  std::string text = "Code:";
  if (differing > 0) {
    text +=
        fmt::format(" differs in {} of {}", grouped(differing_functions(comparison)), counted(functions, "function"));
    if (machine_only > 0) text += fmt::format(" ({} only in machine code)", grouped(machine_only));
    if (globals > 0) text += " and in " + counted(globals, "global");
    text += fmt::format(", in {} of {}.", grouped(differing), counted(same + differing, "module"));
  } else if (same > 0) {
    text += fmt::format(" the same in {} of {}.", counted(functions, "function"), counted(same, "module"));
  }
  if (failed > 0) text += fmt::format(" {} could not be compared.", counted(failed, "module"));
  if (const auto& portion = comparison.portion)
    text += fmt::format(" This shard has {} of {}.", grouped(std::ssize(comparison.modules)),
                        counted(portion->corpus_modules, "module"));
  return text;
}

std::string cost_summary(const CostReport& costs) {
  const CostRow& total = costs.total;
  const bool timed = costs.unit == "seconds";
  const std::string interval = interval_text(total, costs.unit);
  std::string text =
      fmt::format("{}: {}, {}{}, from {} to {}{}.",
                  timed ? "Compile time" : fmt::format("Executed instructions ({} counter)", costs.counter),
                  name_of(total.verdict), growth_text(total.baseline, total.candidate),
                  interval.empty() ? "" : " " + interval, cost_text(total.baseline, costs.unit),
                  cost_text(total.candidate, costs.unit), timed ? " in " + counted(costs.rounds, "round") : "");
  if (costs.resolution && !costs.resolution->reached)
    text += fmt::format(" Time ran out before ±{}%; raise --resolve-seconds.", costs.resolution->target_percent);
  else if (timed && !costs.resolution && total.verdict == CostVerdict::inconclusive)
    text += " --resolve narrows it.";
  return text;
}

std::vector<Total> totals_of(const Comparison& comparison) {
  std::vector<Total> totals;
  const auto add = [&](const char* name, const auto& counts, auto text_of, std::string note = "") {
    if (counts)
      totals.push_back({name, text_of(counts->baseline), text_of(counts->candidate),
                        growth_text(static_cast<double>(counts->baseline), static_cast<double>(counts->candidate)),
                        std::move(note)});
  };
  const Counts& counts = comparison.counts;
  add("IR instructions", counts.ir, grouped, opcode_note(comparison));
  const std::optional<Pair<double>>& cost = counts.weighted_cost;
  add("weighted cost", cost, [](double value) { return large_number(value); }, weighted_cost_note(comparison));
  add("machine instructions", counts.machine, grouped);
  add("text bytes", counts.text_bytes, grouped);
  if (movement(counts.stack_bytes) > 0) add("stack bytes", counts.stack_bytes, grouped);
  if (movement(counts.spills) > 0) add("spills", counts.spills, grouped);
  add("peak memory", comparison.peak_memory_bytes, mebibytes);
  return totals;
}

std::vector<Mover> function_movers(const Comparison& comparison) {
  std::vector<Mover> movers;
  for (const ModuleResult& module : comparison.modules)
    for (const FunctionResult& function : module.functions) movers.push_back({&module, &function});
  std::ranges::stable_sort(movers, std::greater(),
                           [](const Mover& mover) { return movement_of(mover.function->counts); });
  return movers;
}

std::vector<const ModuleResult*> module_movers(const Comparison& comparison) {
  std::vector<const ModuleResult*> movers;
  for (const ModuleResult& module : comparison.modules)
    if (module.status == Status::differs) movers.push_back(&module);
  std::ranges::stable_sort(movers, std::greater(),
                           [](const ModuleResult* module) { return movement_of(module->counts); });
  return movers;
}

std::vector<Mover> lost_vector_loops(const Comparison& comparison) {
  std::vector<Mover> movers = function_movers(comparison);
  std::erase_if(movers, [](const Mover& mover) { return !mover.function->no_longer_vectorised; });
  return movers;
}

std::vector<const CostRow*> cost_movers(const std::vector<CostRow>& rows) {
  std::vector<const CostRow*> movers;
  for (const CostRow& row : rows)
    if (row.verdict != CostVerdict::same) movers.push_back(&row);
  std::ranges::stable_partition(movers, [](const CostRow* row) { return row->verdict != CostVerdict::inconclusive; });
  return movers;
}

std::string cost_row_name(const CostRow& row) {
  if (row.kind && row.kind != "pass") return fmt::format("{} ({})", row.name, *row.kind);
  return row.within ? fmt::format("{} in {}", demangled(row.name), *row.within) : row.name;
}

std::string function_note(const FunctionResult& function) {
  std::vector<std::string> notes;
  if (function.blame)
    notes.push_back(function.blame->position +
                    (function.blame->via.empty() ? "" : " in " + demangled(function.blame->origin)));
  if (function.no_longer_vectorised) notes.emplace_back("no longer vectorised");
  if (function.only_in) notes.push_back("only in the " + name_of(*function.only_in));
  if (function.only_differs_in) notes.push_back("only " + *function.only_differs_in);
  if (function.stage == Stage::codegen) notes.emplace_back("only machine code");
  if (function.codegen_status == Status::same) notes.emplace_back("same machine code");
  return fmt::format("{}", fmt::join(notes, ", "));
}

}  // namespace pipediff
