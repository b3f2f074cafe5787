// The passes that a run for spot checks leaves out.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringSet.h>

#include "model/protocol.h"

namespace pipediff {

class Shortcuts {
 public:
  Shortcuts() = default;

  /// `replay` must outlive its use.
  explicit Shortcuts(const Replay& replay);

  /// From now on, function passes leave all other functions alone.
  void skip_all_but(llvm::StringSet<> functions) { only_functions_ = std::move(functions); }

  bool are_any() const { return only_functions_ || !calls_to_come_.empty(); }
  bool skips_function(llvm::StringRef function) const;

  /// Ask once for each call of a function or loop pass.
  bool skips_call(uint32_t position, llvm::StringRef function);

 private:
  std::optional<llvm::StringSet<>> only_functions_;
  llvm::StringMap<llvm::ArrayRef<PassEvent>> calls_to_come_;
};

}  // namespace pipediff
