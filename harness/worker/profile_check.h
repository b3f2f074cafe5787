// Checks a profile: that it can be read, how much of it matches, and whether its weights are what really happened.
#pragma once

#include <llvm/IR/ValueHandle.h>

#include "model/protocol.h"

namespace llvm {
class Module;
}

namespace pipediff {

/// LLVM would end the process on a bad profile, which would look like a crash.
void check_profile_is_readable(const Variant& variant);

/// Makes the program count how often it reaches each branch, and write that to `file` when it ends. It adds no block,
/// so PGO's own instrumentation, which follows, is not affected.
void count_branches(llvm::Module& module, const std::string& file);

class ProfileCheck {
 public:
  /// Call just before the pass that applies the profile,
  explicit ProfileCheck(llvm::Module& module);

  /// and this just after. `branch_counts` is what `count_branches` wrote, or empty.
  ProfileUse result(Pgo kind, const std::string& branch_counts) const;

 private:
  llvm::Module& module_;
  std::vector<llvm::WeakVH> branches_;
};

}  // namespace pipediff
