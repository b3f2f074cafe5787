// What a summary of a comparison says, whatever its format: the headline sentences, the totals, the largest movers.
#pragma once

#include "model/report.h"

namespace pipediff {

int64_t differing_functions(const Comparison& comparison);

/// "12 of 340 functions differ, in 2 of 5 modules."
std::string code_summary(const Comparison& comparison);

/// "Compile time: slower, +2.4% [+2.0%, +2.8%], from 4.1 s to 4.2 s in 6 rounds."
std::string cost_summary(const CostReport& costs);

struct Total {
  std::string name, baseline, candidate, change, note;
};
std::vector<Total> totals_of(const Comparison& comparison);

struct Mover {
  const ModuleResult* module = nullptr;
  const FunctionResult* function = nullptr;
};

/// Largest change of weighted cost first, then of instructions.
std::vector<Mover> function_movers(const Comparison& comparison);
std::vector<const ModuleResult*> module_movers(const Comparison& comparison);
std::vector<Mover> lost_vector_loops(const Comparison& comparison);

/// Rows that changed beyond doubt first, then those that may have.
std::vector<const CostRow*> cost_movers(const std::vector<CostRow>& rows);

std::string cost_row_name(const CostRow& row);

/// The pass to blame, and whatever else stands out: "simplifycfg@7, only in the baseline".
std::string function_note(const FunctionResult& function);

}  // namespace pipediff
