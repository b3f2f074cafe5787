// The accepted results of one comparison. It holds nothing that varies from run to run, or from checkout to checkout.
#pragma once

#include <map>

#include "model/report.h"

namespace pipediff {

/// A function or a global that differs.
struct KnownDifference {
  std::map<std::string, double> changes;  ///< Candidate minus baseline, for each count that differs.
  /// How far it goes: "codegen" (the IR is the same), "details" (flags, attributes or metadata) or "code".
  std::string extent;
  bool loses_vector_loop = false;
  std::string pass;  ///< Empty without --blame.
};

struct KnownFailure {
  Status status = Status::crash;
  Side side = Side::both;
  std::string pass;  ///< Empty where it would depend on the machine's speed.

  bool operator==(const KnownFailure&) const = default;
};

struct KnownModule {
  std::string input;  ///< The start of its digest.
  std::optional<KnownFailure> failure;
  std::map<std::string, KnownDifference> functions, globals;
};

/// What decides which differences there are, apart from the inputs.
struct Setup {
  Pair<std::string> variants;  ///< Files go by their names alone.
  Pair<std::string> llvm;
  std::string target;
  std::vector<std::string> options;
};

struct Baseline {
  std::string comparison;
  Setup setup;
  std::map<std::string, KnownModule> modules;
};

}  // namespace pipediff
