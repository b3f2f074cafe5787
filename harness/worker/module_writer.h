#pragma once

#include <llvm/IR/PassManager.h>

#include "model/variant.h"

namespace pipediff {

/// As `opt -S` prints it.
std::string module_text(const llvm::Module& module);

/// The module flags that clang adds before the pre-link pipeline.
void add_link_flags(llvm::Module& module, Lto lto);

/// For a link, with its summary.
std::string module_bitcode(llvm::Module& module, Lto for_link, llvm::ModuleAnalysisManager& analyses);

}  // namespace pipediff
