#pragma once

#include <llvm/ADT/StringMap.h>

#include <optional>

namespace llvm {
class Module;
class TargetMachine;
}  // namespace llvm

namespace pipediff {

struct CodeSizes {
  int64_t text_bytes = 0;
  llvm::StringMap<int64_t> symbols;
};

/// Assembles the text, which is far cheaper than generating the code a second time as an object.
/// Nothing where the target has no assembler, or that does not accept it.
std::optional<CodeSizes> assembled_sizes(llvm::StringRef assembly, const llvm::Module& module,
                                         const llvm::TargetMachine& target);

}  // namespace pipediff
