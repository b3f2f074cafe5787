// Looks at finished IR: its validity, hashes, counts and text.
#pragma once

#include "model/protocol.h"

namespace llvm {
class Function;
class Module;
class TargetMachine;
}  // namespace llvm

namespace pipediff {

std::optional<Broken> verify(const llvm::Function& function);
std::optional<Broken> verify(const llvm::Module& module);

/// Without a target, costs are LLVM's generic ones.
IrObservation observe_ir(llvm::Module& module, const llvm::TargetMachine* target, Ignored ignored);

/// Names that the module lacks are left out.
Listings list_entities(const llvm::Module& module, const std::vector<std::string>& names, Ignored ignored);

}  // namespace pipediff
