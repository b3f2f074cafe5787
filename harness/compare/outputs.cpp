#include "compare/outputs.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "compare/profiles.h"

namespace pipediff {
namespace {

template <class Map>
void add_keys(std::set<std::string_view>& keys, const Map& baseline, const Map& candidate) {
  for (const Map* map : {&baseline, &candidate})
    for (const auto& [key, value] : *map) keys.insert(key);
}

/// An entry on each side; one that is missing reads as zeros.
template <class Entry>
struct Both : Pair<Entry> {
  Both(const std::map<std::string, Entry>& baseline, const std::map<std::string, Entry>& candidate,
       const std::string& key) {
    const auto left = baseline.find(key);
    const auto right = candidate.find(key);
    if (left != baseline.end()) this->baseline = left->second;
    if (right != candidate.end()) this->candidate = right->second;
    if ((left == baseline.end()) != (right == candidate.end()))
      only_in = left == baseline.end() ? Side::candidate : Side::baseline;
  }

  template <class Value>
  Pair<Value> of(Value Entry::* member) const {
    return {this->baseline.*member, this->candidate.*member};
  }

  bool differs() const { return only_in || this->baseline.digest != this->candidate.digest; }

  std::optional<Side> only_in;
};

Status status_of(bool differs) { return differs ? Status::differs : Status::same; }

template <class Number>
void add(std::optional<Pair<Number>>& total, const std::optional<Pair<Number>>& part) {
  if (!part) return;
  if (!total) total.emplace();
  total->baseline += part->baseline;
  total->candidate += part->candidate;
}

// A vector loop that has gone, by unrolling or with the code around it, leaves no scalar loop in its place.
bool lost_vector_loop(const Both<IrFunction>& ir) {
  return ir.candidate.vector_loops < ir.baseline.vector_loops && ir.candidate.scalar_loops > ir.baseline.scalar_loops &&
         ir.candidate.vector_instructions < ir.baseline.vector_instructions;
}

FunctionResult compare_function(const std::string& name, const Observation& baseline, const Observation& candidate) {
  const Both ir(baseline.ir.functions, candidate.ir.functions, name);
  FunctionResult result{.name = name,
                        .stage = ir.differs() ? Stage::ir : Stage::codegen,
                        .ir_status = status_of(ir.differs()),
                        .only_in = ir.only_in};
  if (ir.differs()) result.only_differs_in = differing_details(ir.baseline.digest, ir.candidate.digest);
  result.no_longer_vectorised = lost_vector_loop(ir);
  result.counts = {.ir = ir.of(&IrFunction::instructions),
                   .vector_loops = ir.of(&IrFunction::vector_loops),
                   .weighted_cost = ir.of(&IrFunction::weighted_cost)};
  if (!baseline.machine || !candidate.machine) return result;

  const Both machine(baseline.machine->functions, candidate.machine->functions, name);
  // The assembler has options of its own, which change the bytes and not the text.
  const bool other_size = machine.baseline.text_bytes && machine.candidate.text_bytes &&
                          machine.baseline.text_bytes != machine.candidate.text_bytes;
  result.codegen_status = status_of(machine.differs() || other_size);
  if (!ir.differs()) result.only_in = machine.only_in;
  result.counts.machine = machine.of(&MachineFunction::instructions);
  result.counts.stack_bytes = machine.of(&MachineFunction::stack_bytes);
  result.counts.spills = machine.of(&MachineFunction::spills);
  if (const auto [left, right] = machine.of(&MachineFunction::text_bytes);
      (left && right) || (machine.only_in && (left || right)))
    result.counts.text_bytes = {left.value_or(0), right.value_or(0)};
  return result;
}

void compare_functions(const Observation& baseline, const Observation& candidate, ModuleResult& module) {
  std::set<std::string_view> names;
  add_keys(names, baseline.ir.functions, candidate.ir.functions);
  module.counts = {.ir = Pair<int64_t>(), .vector_loops = Pair<int64_t>(), .weighted_cost = Pair<double>()};
  if (baseline.machine && candidate.machine) {
    add_keys(names, baseline.machine->functions, candidate.machine->functions);
    module.codegen_status = Status::same;
    module.counts.machine = module.counts.stack_bytes = module.counts.spills = Pair<int64_t>();
  }
  module.functions_compared = std::ssize(names);
  for (const std::string_view name : names) {
    FunctionResult function = compare_function(std::string(name), baseline, candidate);
    add_counts(module.counts, function.counts);
    if (function.ir_status == Status::differs) module.ir_status = Status::differs;
    if (function.codegen_status == Status::differs) module.codegen_status = Status::differs;
    if (function.ir_status == Status::differs || function.codegen_status == Status::differs)
      module.functions.push_back(std::move(function));
  }
  // Sections hold padding too, so their size is not the sum of the functions'.
  module.counts.text_bytes.reset();
  if (baseline.machine && candidate.machine && baseline.machine->text_bytes && candidate.machine->text_bytes)
    module.counts.text_bytes = {*baseline.machine->text_bytes, *candidate.machine->text_bytes};
}

int64_t peak_bytes(const SideResult& side) {
  int64_t least = side.rounds.front().peak_bytes;
  // The first round is the one that is also observed, so later ones may be lower, and are truer.
  for (const Costs& round : side.rounds) least = std::min(least, round.peak_bytes);
  return std::max(least, side.once.peak_bytes);
}

}  // namespace

std::optional<std::string> differing_details(const Digest& baseline, const Digest& candidate) {
  if (baseline.code != candidate.code) return std::nullopt;
  std::vector<std::string_view> kinds;
  if (baseline.flags != candidate.flags) kinds.emplace_back("flags");
  if (baseline.attributes != candidate.attributes) kinds.emplace_back("attributes");
  if (baseline.metadata != candidate.metadata) kinds.emplace_back("metadata");
  return fmt::format("{}", fmt::join(kinds, " and "));
}

void add_counts(Counts& total, const Counts& part) {
  for (const auto member : {&Counts::ir, &Counts::vector_loops, &Counts::machine, &Counts::text_bytes,
                            &Counts::stack_bytes, &Counts::spills})
    add(total.*member, part.*member);
  add(total.weighted_cost, part.weighted_cost);
}

ModuleResult compare_observations(const Observation& baseline, const Observation& candidate) {
  ModuleResult module{.ir_status = Status::same};
  compare_functions(baseline, candidate, module);

  std::set<std::string_view> keys;
  add_keys(keys, baseline.ir.globals, candidate.ir.globals);
  for (const std::string_view key : keys) {
    const Both global(baseline.ir.globals, candidate.ir.globals, std::string(key));
    if (!global.differs()) continue;
    module.globals.push_back(
        {global.only_in == Side::candidate ? global.candidate.name : global.baseline.name, global.only_in});
    module.ir_status = Status::differs;
  }
  for (const auto& [opcode, count] : baseline.ir.opcodes) module.opcodes[opcode].baseline = count;
  for (const auto& [opcode, count] : candidate.ir.opcodes) module.opcodes[opcode].candidate = count;
  // Measured frequencies on one side and guessed ones on the other cannot be compared.
  if (baseline.profile.has_value() != candidate.profile.has_value()) {
    module.counts.weighted_cost.reset();
    for (FunctionResult& function : module.functions) function.counts.weighted_cost.reset();
  }
  compare_programs(baseline, candidate, module);
  module.status = status_of(module.ir_status == Status::differs || module.codegen_status == Status::differs);
  return module;
}

ModuleResult compare_sides(const SideResult& baseline, const SideResult& candidate) {
  if (const auto& failure = candidate.failure ? candidate.failure : baseline.failure) {
    ModuleResult module{.status = failure->status, .failure = failure->details};
    module.failure->side = !candidate.failure ? Side::baseline : !baseline.failure ? Side::candidate : Side::both;
    if (baseline.failure &&
        (baseline.failure->status != failure->status || baseline.failure->details.pass != failure->details.pass))
      module.failure->message +=
          fmt::format("\nThe baseline fails in another way: {} in {}.", name_of(baseline.failure->status),
                      baseline.failure->details.pass.value_or("no pass"));
    return module;
  }
  ModuleResult module = compare_observations(baseline.observation, candidate.observation);
  if (!baseline.rounds.empty() && baseline.rounds.front().peak_bytes > 0 && !candidate.rounds.empty())
    module.peak_memory_bytes = {peak_bytes(baseline), peak_bytes(candidate)};
  return module;
}

}  // namespace pipediff
