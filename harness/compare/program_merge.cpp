#include "compare/program_merge.h"

#include <algorithm>
#include <charconv>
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

// Blame takes all work on IR to end before code generation begins, but the units do both one after the other.
constexpr uint32_t codegen_epoch = uint32_t{1} << 31;

/// "helper" and 3 for "helper.3", and 0 for a name without a number.
std::pair<std::string, uint64_t> split_suffix(const std::string& name) {
  const size_t dot = name.rfind('.');
  uint64_t number = 0;
  const char* end = name.data() + name.size();
  if (dot == std::string::npos || std::from_chars(name.data() + dot + 1, end, number).ptr != end) return {name, 0};
  return {name.substr(0, dot), number};
}

/// What the program calls each function that a unit mentions. Under ThinLTO that may be another unit's.
class Naming {
 public:
  explicit Naming(const std::vector<TracedUnit>& units) {
    for (const TracedUnit& unit : units) {
      auto& [code, imported] = units_.emplace_back(unit.unit, std::set<std::string>());
      if (!unit.link_position) continue;
      for (const std::string& symbol : unit.exported) {
        if (unit.trace.histories.contains(std::string(import_mark) + symbol))
          imported.insert(symbol);
        else
          owners_.try_emplace(symbol, name_in_program(code, before_promotion(symbol)));
      }
    }
  }

  /// Whether this history is of a copy of a function that another unit defines.
  bool is_copy(const std::string& key) const {
    return key.starts_with(import_mark) && owners_.contains(key.substr(import_mark.size()));
  }

  std::string of_history(size_t unit, const std::string& key) const {
    return key.starts_with(import_mark) ? of_symbol(unit, key.substr(import_mark.size()))
                                        : name_in_program(units_[unit].first, key);
  }

  /// Remarks quote symbols.
  std::string in_remark(size_t unit, std::string remark) const {
    for (size_t start = remark.find('\''); start != std::string::npos; start = remark.find('\'', start)) {
      const size_t end = remark.find('\'', ++start);
      if (end == std::string::npos) break;
      const std::string name = of_symbol(unit, remark.substr(start, end - start));
      remark.replace(start, end - start, name);
      start += name.size() + 1;
    }
    return remark;
  }

 private:
  static constexpr std::string_view import_mark = "imported ";  // See worker/tracer.h.

  static std::string before_promotion(const std::string& symbol) {
    constexpr std::string_view mark = ".llvm";
    const auto [stem, hash] = split_suffix(symbol);
    return hash != 0 && stem.ends_with(mark) ? stem.substr(0, stem.size() - mark.size()) : symbol;
  }

  std::string of_symbol(size_t unit, const std::string& symbol) const {
    const auto& [code, imported] = units_[unit];
    const std::string name = before_promotion(symbol);
    const auto owner = name != symbol || imported.contains(symbol) ? owners_.find(symbol) : owners_.end();
    return owner != owners_.end() ? owner->second : name_in_program(code, name);
  }

  std::vector<std::pair<UnitCode, std::set<std::string>>> units_;  ///< Each with the symbols that it imports.
  std::map<std::string, std::string> owners_;
};

class TraceMerger {
 public:
  TraceMerger(const PassList& passes, const Naming& naming) : passes_(passes), naming_(naming) {}

  void add(size_t index, TracedUnit& unit) {
    if (unit.link_position && !link_clock_) link_clock_ = ++clock_;
    if (unit.link_position && unit.unit.ambiguous.empty()) follow_renamed_statics(unit.trace.histories);
    if (unit.link_position) follow_displaced_statics(unit);
    const uint32_t first_clock = ++clock_;
    for (auto& [name, history] : std::exchange(unit.trace.histories, {})) {
      const std::string merged_name = naming_.of_history(index, name);
      if (naming_.is_copy(name) || !(unit.link_position ? linked_ : compiled_).insert(merged_name).second) continue;
      if (!unit.link_position && merged_name != name && is_defined_at_end(history))
        statics_[name].push_back(merged_name);
      FunctionHistory& merged = histories[merged_name];
      if (unit.link_position && merged.states.empty()) merged.states.emplace_back();
      const auto first_state = static_cast<uint32_t>(merged.states.size());
      sources[merged_name].push_back({index, name, first_state, first_clock});
      if (unit.link_position) merged.events.push_back({*unit.link_position, *link_clock_, first_state});
      for (FunctionState& state : history.states) {
        for (std::string& callee : state.references) callee = naming_.of_history(index, callee);
        merged.states.push_back(std::move(state));
      }
      for (const PassEvent& event : history.events) {
        const uint32_t position = unit.first_position + event.position;
        const uint32_t epoch = passes_.at(position).phase == Phase::codegen ? codegen_epoch : 0;
        merged.events.push_back({position, epoch + first_clock + event.clock, first_state + event.state});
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
  static bool is_defined_at_end(const FunctionHistory& history) { return history.states.back().digest != Digest(); }

  /// Full LTO numbers the statics of one name in the order of their modules. Where all survive, each gets its past.
  void follow_renamed_statics(const Histories& linked) {
    std::map<std::string, std::map<uint64_t, std::string>> renamed;
    for (const auto& [name, history] : linked)
      if (const auto [stem, number] = split_suffix(name); statics_.contains(stem) && !compiled_.contains(name))
        renamed[stem][number] = name;
    for (const auto& [stem, names] : renamed) {
      if (names.size() != statics_[stem].size()) continue;
      auto earlier = statics_[stem].begin();
      for (const auto& [number, name] : names) {
        histories[name] = histories[*earlier];
        sources[name] = sources[*earlier++];
      }
    }
  }

  /// ThinLTO numbers a static that makes way for an imported function of its name.
  void follow_displaced_statics(const TracedUnit& unit) {
    for (const auto& [name, history] : unit.trace.histories) {
      const std::string stem = split_suffix(name).first;
      const std::string earlier = name_in_program(unit.unit, stem);
      if (stem == name || earlier == stem || histories.contains(name) || !compiled_.contains(earlier) ||
          unit.trace.histories.contains(stem))
        continue;
      histories[name] = histories[earlier];
      sources[name] = sources[earlier];
    }
  }

  const PassList& passes_;
  const Naming& naming_;
  std::map<std::string, std::vector<std::string>> statics_;  ///< The names in the program, by the name in the source.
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
  const auto naming = std::make_shared<const Naming>(units);
  TraceMerger merger(passes, *naming);
  for (size_t i = 0; i < units.size(); ++i) merger.add(i, units[i]);
  if (!units.empty() && units.back().link_position) merger.drop_unlinked(*units.back().link_position);
  auto snapshot = [naming, units = std::make_shared<decltype(units)>(std::move(units)),
                   sources =
                       std::make_shared<decltype(merger.sources)>(std::move(merger.sources))](const SnapshotKey& key) {
    const Source* source = nullptr;
    for (const Source& one : (*sources)[key.function])
      if (one.first_state <= key.state) source = &one;
    if (source == nullptr || source->function.empty()) return Snapshot();
    const uint32_t time = key.clock.value_or(0) % codegen_epoch;
    const auto clock = time > source->first_clock ? std::optional(time - source->first_clock) : std::nullopt;
    Snapshot found = (*units)[source->unit].trace.snapshot({source->function, key.state - source->first_state, clock});
    for (std::string& remark : found.remarks) remark = naming->in_remark(source->unit, std::move(remark));
    return found;
  };
  return {std::move(passes), std::move(merger.histories), std::move(snapshot)};
}

}  // namespace pipediff
