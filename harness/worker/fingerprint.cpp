#include "worker/fingerprint.h"

#include <bit>

#include "worker/canonical_ir.h"

namespace pipediff {

uint64_t fingerprint(const llvm::Function& function, Walk& walk) {
  size_t index = 0;
  const auto address = [](const void* object) { return reinterpret_cast<uintptr_t>(object); };
  uint64_t hash = mix(address(function.getAttributes().getRawPointer()), function.getLinkage());
  for (const llvm::BasicBlock& block : function) {
    for (const llvm::Instruction& instruction : block) {
      retrace(walk, index++, instruction);
      uint64_t own = address(&instruction) +
                     (uint64_t{raw_bits(instruction) << 8 | instruction.getRawSubclassOptionalData()} << 40);
      for (const llvm::Value* operand : instruction.operand_values()) own = std::rotl(own, 13) ^ address(operand);
      if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction))
        own += address(call->getAttributes().getRawPointer());
      hash = mix(hash, own);
    }
  }
  walk.resize(index);
  return hash;
}

}  // namespace pipediff
