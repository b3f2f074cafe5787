#pragma once

#include <llvm/ADT/StringMap.h>

#include <string>

namespace llvm {
class MCAsmInfo;
}

namespace pipediff {

struct CanonicalAssembly {
  std::string text;
  int64_t instructions = 0;
};

/// One function's assembly without comments, probes, debug info, unwind tables or unused labels. Local labels
/// become .L0, .L1 and so on, and the symbols of anonymous constants are replaced as `renamed` says.
CanonicalAssembly canonical_assembly(llvm::StringRef assembly, llvm::StringRef symbol, const llvm::MCAsmInfo& syntax,
                                     const llvm::StringMap<std::string>& renamed);

}  // namespace pipediff
