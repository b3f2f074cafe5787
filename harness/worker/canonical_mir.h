#pragma once

#include "worker/canonical_ir.h"

namespace llvm {
class MachineFunction;
}

namespace pipediff {

/// Lists machine IR without register and block numbers, liveness flags, probes, debug info or unwind tables.
/// Opcodes and registers go by name, so that the listings of two LLVM releases can agree.
Digest list_machine_function(CanonicalIr& canonical, const llvm::MachineFunction& function, Listing::Lines* lines);

}  // namespace pipediff
