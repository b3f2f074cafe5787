#include "worker/input_facts.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace pipediff {
namespace {

// IR written by hand has no stack slots either, so it takes a mark of GlobalOpt, FunctionAttrs or TailCallElim to
// call a function optimised. Front ends set these on next to no definition.
bool has_inferred_attributes(const llvm::Function& function) {
  return function.getUnnamedAddr() == llvm::GlobalValue::UnnamedAddr::Local ||
         function.hasFnAttribute(llvm::Attribute::NoFree) || function.hasFnAttribute(llvm::Attribute::NoSync);
}

void add_function(InputFacts& facts, const llvm::Function& function) {
  bool raw = false;
  bool marked = has_inferred_attributes(function);
  int64_t instructions = 0;
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    ++(llvm::isa<llvm::PseudoProbeInst>(instruction) ? facts.probes : instructions);
    if (const auto* slot = llvm::dyn_cast<llvm::AllocaInst>(&instruction))
      raw = raw || llvm::isAllocaPromotable(slot);
    else if (const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction))
      marked = marked || call->getTailCallKind() == llvm::CallInst::TCK_Tail;
  }
  ++facts.functions;
  facts.instructions += instructions;
  if (function.getSubprogram() != nullptr) ++facts.functions_with_debug_info;
  if (function.hasOptNone())
    facts.optnone_instructions += instructions;
  else if (raw)
    ++facts.raw_functions;
  else if (marked)
    ++facts.optimised_functions;
}

}  // namespace

InputFacts facts_of(const llvm::Module& module) {
  InputFacts facts;
  for (const llvm::Function& function : module)
    if (!function.isDeclaration()) add_function(facts, function);
  return facts;
}

}  // namespace pipediff
