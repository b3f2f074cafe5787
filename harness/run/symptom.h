// What a reduction must keep, and the test of whether a module still shows it.
#pragma once

#include "model/settings.h"
#include "run/race.h"

namespace pipediff {

struct Symptom {
  Status status = Status::differs;  ///< `same` stands for a slow pass.
  Side side = Side::candidate;      ///< That fails.
  Stage stage = Stage::ir;
  std::string pass;
  std::string function;
  std::optional<std::string> change;
  double seconds = 0;  ///< What a slow pass must go on taking.
};

/// Of the function where a blamed difference began.
Symptom symptom_of(const FunctionResult& function);

/// Nothing for a failure that cannot be reduced.
std::optional<Symptom> symptom_of_failure(const ModuleResult& module);

/// The pass whose cost grew most.
Symptom symptom_of_slowness(const CostReport& costs);

std::string describe(const Symptom& symptom);

/// The function in which the module shows it: the symptom's own, or one that its difference has spread to.
/// `reused` are workers to try a difference in, and to keep for the next trial.
std::optional<std::string> shows_symptom(Lane& lane, const Pair<Variant>& variants, const RunSettings& settings,
                                         const Symptom& symptom, ModuleInput input, Pair<Worker>* reused = nullptr);

}  // namespace pipediff
