#include "compare/program_merge.h"

#include <algorithm>
#include <memory>
#include <set>
#include <utility>

namespace pipediff {
namespace {

template <class Value>
void merge_named(std::map<std::string, Value>& program, std::map<std::string, Value>& own, const UnitCode& unit) {
  for (auto& [name, value] : own) program.try_emplace(name_in_program(unit, name), std::move(value));
}

/// Where a run of a merged history's states, and the clocks of their events, came from.
struct Source {
  size_t unit = 0;
  std::string function;
  uint32_t first_state = 0;
  uint32_t first_clock = 0;
};

class TraceMerger {
 public:
  void add(size_t index, TracedUnit& unit) {
    if (unit.link_position && !link_clock_) link_clock_ = ++clock_;
    const uint32_t first_clock = ++clock_;
    for (auto& [name, history] : std::exchange(unit.trace.histories, {})) {
      const std::string merged_name = name_in_program(unit.unit, name);
      const bool is_imported = std::ranges::binary_search(unit.unit.imported, name);
      if (is_imported || !(unit.link_position ? linked_ : compiled_).insert(merged_name).second) continue;
      FunctionHistory& merged = histories[merged_name];
      if (unit.link_position && merged.states.empty()) merged.states.emplace_back();
      const auto first_state = static_cast<uint32_t>(merged.states.size());
      sources[merged_name].push_back({index, name, first_state, first_clock});
      if (unit.link_position) merged.events.push_back({*unit.link_position, *link_clock_, first_state});
      for (FunctionState& state : history.states) {
        for (std::string& callee : state.references) callee = name_in_program(unit.unit, callee);
        merged.states.push_back(std::move(state));
      }
      for (const PassEvent& event : history.events) {
        merged.events.push_back(
            {unit.first_position + event.position, first_clock + event.clock, first_state + event.state});
        clock_ = std::max(clock_, first_clock + event.clock);
      }
    }
  }

  /// What no linked unit defines, the link has dropped.
  void drop_unlinked(uint32_t link_position) {
    for (auto& [name, history] : histories) {
      if (linked_.contains(name)) continue;
      history.events.push_back({link_position, link_clock_.value(), static_cast<uint32_t>(history.states.size())});
      history.states.emplace_back();
      sources[name].push_back({.function = "", .first_state = history.events.back().state});
    }
  }

  Histories histories;
  std::map<std::string, std::vector<Source>> sources;

 private:
  std::set<std::string> compiled_, linked_;
  uint32_t clock_ = 0;
  std::optional<uint32_t> link_clock_;
};

}  // namespace

std::string name_in_program(const UnitCode& unit, const std::string& name) {
  return std::ranges::binary_search(unit.ambiguous, name) ? name + " (" + unit.name + ")" : name;
}

void merge_unit(IrObservation& program, IrObservation unit_ir, const UnitCode& unit) {
  merge_named(program.functions, unit_ir.functions, unit);
  // Declarations and module properties recur in every unit, and a difference in any of them must show.
  for (auto& [key, global] : unit_ir.globals) {
    Digest& sum = program.globals.try_emplace(name_in_program(unit, key), IrGlobal{name_in_program(unit, global.name)})
                      .first->second.digest;
    if (sum == global.digest) continue;
    for (const auto part : {&Digest::code, &Digest::flags, &Digest::attributes, &Digest::metadata})
      sum.*part = 31 * sum.*part + global.digest.*part;
  }
  for (const auto& [opcode, count] : unit_ir.opcodes) program.opcodes[opcode] += count;
  for (const auto list : {&IrObservation::promotions, &IrObservation::unweighted_promotions})
    for (const Promotion& promotion : unit_ir.*list)
      (program.*list).push_back({name_in_program(unit, promotion.function), promotion.target});
}

void merge_unit(SideResult& program, SideResult unit_result, UnitCode unit) {
  merge_unit(program.observation.ir, std::move(unit_result.observation.ir), unit);
  if (auto& machine = unit_result.observation.machine) {
    if (!program.observation.machine) program.observation.machine.emplace().text_bytes = 0;
    std::optional<int64_t>& text_bytes = program.observation.machine->text_bytes;
    text_bytes = text_bytes && machine->text_bytes ? std::optional(*text_bytes + *machine->text_bytes) : std::nullopt;
    merge_named(program.observation.machine->functions, machine->functions, unit);
    merge_named(program.artifacts.assembly, unit_result.artifacts.assembly, unit);
  }
  for (UnitCode& own : unit_result.artifacts.units) {
    unit.bitcode = std::move(own.bitcode);
    program.artifacts.units.push_back(unit);
  }
  program.artifacts.ir_text += unit_result.artifacts.ir_text;
}

TracedSide merge_traces(PassList passes, std::vector<TracedUnit> units) {
  TraceMerger merger;
  for (size_t i = 0; i < units.size(); ++i) merger.add(i, units[i]);
  if (!units.empty() && units.back().link_position) merger.drop_unlinked(*units.back().link_position);
  auto snapshot = [units = std::make_shared<decltype(units)>(std::move(units)),
                   sources =
                       std::make_shared<decltype(merger.sources)>(std::move(merger.sources))](const SnapshotKey& key) {
    const Source* source = nullptr;
    for (const Source& one : (*sources)[key.function])
      if (one.first_state <= key.state) source = &one;
    if (source == nullptr || source->function.empty()) return Snapshot();
    const auto clock = key.clock > source->first_clock ? std::optional(*key.clock - source->first_clock) : std::nullopt;
    return (*units)[source->unit].trace.snapshot({source->function, key.state - source->first_state, clock});
  };
  return {std::move(passes), std::move(merger.histories), std::move(snapshot)};
}

}  // namespace pipediff
