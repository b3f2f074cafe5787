// What --execute adds to a comparison: whether both programs do what the unoptimised one does, and how fast.
#pragma once

#include "model/settings.h"
#include "run/execution.h"
#include "run/subject.h"

namespace pipediff {

class BehaviourCheck {
 public:
  /// Builds and runs the unoptimised program.
  BehaviourCheck(Subject& subject, const Variant& like, const RunSettings& settings);

  /// Sets the module's status if a side misbehaves, and else adds the run times.
  void check(ModuleResult& module, Pair<const Variant*> variants, Pair<const std::string*> executables);

 private:
  void bisect(const Variant& variant, Failure& failure);

  Subject& subject_;
  const RunSettings& settings_;
  ProgramRunner runner_;
  SideResult unoptimised_;
  Completed expected_;
};

}  // namespace pipediff
