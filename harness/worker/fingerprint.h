#pragma once

#include <cstdint>

namespace llvm {
class Function;
}

namespace pipediff {

/// Tells at little cost whether a function has been touched in this process. It hashes addresses and raw bits, and
/// leaves out metadata, so it is only a check on a pass that claims to have changed nothing.
uint64_t fingerprint(const llvm::Function& function);

}  // namespace pipediff
