// What is known only of whole programs, and of builds with a profile.
#pragma once

#include <cstdint>

#include "model/fields.h"

namespace pipediff {

/// A branch whose profile weights do not add up to the number of times that the training run reached it.
struct WrongWeights {
  std::string function, opcode;
  int64_t executed = 0;
  int64_t weights = 0;
  PIPEDIFF_FIELDS(function, opcode, executed, weights)
};

struct ProfileUse {
  int64_t functions = 0;
  int64_t matched = 0;
  std::vector<WrongWeights> wrong_weights;  ///< The first of each function.
  PIPEDIFF_FIELDS(functions, matched, wrong_weights)
};

/// An indirect call that is tested against one target, and made directly where that is it.
struct Promotion {
  std::string function, target;
  PIPEDIFF_FIELDS(function, target)

  auto operator<=>(const Promotion&) const = default;
};

struct Import {
  std::string module, function;
  PIPEDIFF_FIELDS(module, function)

  auto operator<=>(const Import&) const = default;
};

}  // namespace pipediff
