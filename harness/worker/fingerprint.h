#pragma once

#include <cstdint>

#include "worker/walk.h"

namespace llvm {
class Function;
}

namespace pipediff {

/// Tells at little cost whether a function has been touched in this process. It hashes addresses and raw bits, and
/// leaves out metadata, so it is only a check on a pass that claims to have changed nothing.
/// Keeping `walk` for the next call on the same function makes that faster.
uint64_t fingerprint(const llvm::Function& function, Walk& walk);

}  // namespace pipediff
