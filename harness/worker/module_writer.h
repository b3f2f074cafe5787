#pragma once

#include "model/variant.h"

namespace llvm {
class Module;
}

namespace pipediff {

/// As `opt -S` prints it.
std::string module_text(const llvm::Module& module);

/// For a link, with the summary and the module flags that clang adds.
std::string module_bitcode(llvm::Module& module, Lto for_link);

}  // namespace pipediff
