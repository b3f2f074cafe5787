// Looks at a module without running any pass on it.
#pragma once

#include "run/lane.h"

namespace pipediff {

class Inspection {
 public:
  /// `llvm` is as in a variant. A module that cannot be read is an Error.
  Inspection(Lane& lane, const std::string& llvm, ModuleInput input, Ignored ignored);

  /// A program's units, seen as one module.
  Inspection(Lane& lane, const std::string& llvm, const std::vector<UnitCode>& units, Ignored ignored);

  IrObservation observation();
  Listings listings(const std::vector<std::string>& names);

 private:
  std::vector<std::pair<UnitCode, Worker>> units_;
};

/// The passes of a variant as they are built for an empty module of the host's target, or of its -mtriple.
PassList passes_of(Lane& lane, const Variant& variant);

}  // namespace pipediff
