#include "worker/module_writer.h"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/Bitcode/BitcodeWriterPass.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/IPO/ThinLTOBitcodeWriter.h>

namespace pipediff {

std::string module_text(const llvm::Module& module) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  module.print(stream, nullptr);
  return text;
}

void add_link_flags(llvm::Module& module, Lto lto) {
  const auto add = [&](llvm::StringRef flag, uint32_t value) {
    if (module.getModuleFlag(flag) == nullptr) module.addModuleFlag(llvm::Module::Error, flag, value);
  };
  if (lto == Lto::full) add("ThinLTO", 0);
  add("EnableSplitLTOUnit", lto == Lto::full ? 1 : 0);
}

std::string module_bitcode(llvm::Module& module, Lto for_link, llvm::ModuleAnalysisManager& analyses) {
  std::string bytes;
  llvm::raw_string_ostream stream(bytes);
  if (for_link == Lto::thin)
    llvm::ThinLTOBitcodeWriterPass(stream, nullptr).run(module, analyses);
  else
    llvm::BitcodeWriterPass(stream, false, /*EmitSummaryIndex=*/for_link == Lto::full).run(module, analyses);
  return bytes;
}

}  // namespace pipediff
