// The test of whether a smaller module is still miscompiled, and has not just become undefined.
#pragma once

#include "run/execution.h"
#include "run/symptom.h"

namespace pipediff {

class MiscompileTrial {
 public:
  /// Learns from the whole module how each build ends, and which builds are right.
  MiscompileTrial(Lane& lane, const Pair<Variant>& variants, const RunSettings& settings, const Symptom& symptom,
                  const ModuleInput& input, const Program& program);

  bool shows(ModuleInput input) const;

 private:
  using Input = std::shared_ptr<const ModuleInput>;
  std::optional<std::string> build(const Variant& variant, const Input& input) const;

  Lane& lane_;
  const Program& program_;
  Limits build_limits_;
  Variant unoptimised_, wrong_;
  std::vector<Variant> witnesses_;  ///< Optimised builds that must go on agreeing with the unoptimised one.
  std::string right_ending_, wrong_ending_;
  std::optional<ProgramRunner> runner_;
};

}  // namespace pipediff
