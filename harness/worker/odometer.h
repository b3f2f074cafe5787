// Tells how far a run has come, in terms that hold for a side that does somewhat other work.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/StringRef.h>

#include "model/protocol.h"

namespace pipediff {

class Odometer {
 public:
  /// `is_common` is by position: whether every side has that pass. Positions past its end count as common.
  explicit Odometer(const std::vector<bool>& is_common = {});

  /// `function` numbers `name`.
  void enter_pass(uint32_t position, uint32_t function, llvm::StringRef name);
  void count_event() { ++stretch_.events; }

  /// Each landmark is given once.
  Stretch take_stretch();

 private:
  std::vector<uint32_t> rank_of_position_;  ///< From 1 among the common passes, and 0 for the others.
  std::optional<uint32_t> function_;
  llvm::DenseMap<uint64_t, uint32_t> visits_;
  Stretch stretch_;
};

}  // namespace pipediff
