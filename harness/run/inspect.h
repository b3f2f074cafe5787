// Looks at a module without running any pass on it.
#pragma once

#include "run/lane.h"

namespace pipediff {

class Inspection {
 public:
  /// `llvm` is as in a variant. A module that cannot be read is an Error.
  Inspection(Lane& lane, const std::string& llvm, ModuleInput input, Ignored ignored);

  IrObservation observation();
  Listings listings(std::vector<std::string> names);

 private:
  Worker process_;
};

/// The passes of a variant as they are built for an empty module of the host's target, or of its -mtriple.
PassList passes_of(Lane& lane, const Variant& variant);

}  // namespace pipediff
