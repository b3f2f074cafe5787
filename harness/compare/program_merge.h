// Joins the results of a program's modules and phases into one, so that all else treats it like a single module.
#pragma once

#include "compare/blame.h"
#include "model/side_result.h"

namespace pipediff {

/// What a unit's function or global is called in the program: "helper (util.c)" if other modules have one too.
std::string name_in_program(const UnitCode& unit, const std::string& name);

/// Of a function that several units define, the first counts, as it does for the linker.
void merge_unit(IrObservation& program, IrObservation unit_ir, const UnitCode& unit);
void merge_unit(SideResult& program, SideResult unit_result, UnitCode unit);

/// The history of one unit in one phase.
struct TracedUnit {
  TracedSide trace;
  UnitCode unit;
  uint32_t first_position = 0;
  std::optional<uint32_t> link_position;  ///< Of the link that made this unit.
  std::vector<std::string> exported;      ///< The symbols of the functions that it defines and that are not local.
};

/// `units` are in the order of their phases.
TracedSide merge_traces(PassList passes, std::vector<TracedUnit> units);

}  // namespace pipediff
