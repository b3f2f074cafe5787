#include "worker/profile_check.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ProfDataUtils.h>
#include <llvm/ProfileData/InstrProfReader.h>
#include <llvm/ProfileData/SampleProfReader.h>
#include <llvm/Support/VirtualFileSystem.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include <cstring>

#include "model/error.h"

namespace pipediff {
namespace {

// PGO infers most counts, and exit() or longjmp() puts it out by a few. Only a gross error is reported.
constexpr double tolerated_factor = 2;
constexpr uint64_t tolerated_count = 3;

// The linker merges the profile counters of a function that several modules define, but not ours.
std::vector<llvm::Instruction*> branches_of(llvm::Module& module) {
  std::vector<llvm::Instruction*> branches;
  for (llvm::Function& function : module) {
    if (function.isWeakForLinker() || function.hasAvailableExternallyLinkage() ||
        function.hasFnAttribute(llvm::Attribute::NoProfile))
      continue;
    for (llvm::BasicBlock& block : function)
      if (llvm::Instruction* last = block.getTerminator();
          last->getNumSuccessors() > 1 && llvm::isa<llvm::BranchInst, llvm::SwitchInst, llvm::IndirectBrInst>(last))
        branches.push_back(last);
  }
  return branches;
}

std::string unreadable_because(const Variant& variant, llvm::LLVMContext& context) {
  const auto files = llvm::vfs::getRealFileSystem();
  if (variant.pgo == Pgo::use)
    return llvm::toString(llvm::IndexedInstrProfReader::create(variant.profile, *files).takeError());
  auto reader = llvm::sampleprof::SampleProfileReader::create(variant.profile, context, *files);
  const std::error_code problem = reader ? (*reader)->read() : reader.getError();
  return problem ? problem.message() : "";
}

}  // namespace

void check_profile_is_readable(const Variant& variant) {
  if (variant.pgo != Pgo::use && variant.pgo != Pgo::sample_use) return;
  // The reader of text profiles also reports through the context, whose own handler would exit.
  llvm::LLVMContext quiet;
  quiet.setDiagnosticHandlerCallBack([](const llvm::DiagnosticInfo*, void*) {});
  if (const std::string problem = unreadable_because(variant, quiet); !problem.empty())
    throw Error("cannot read the profile '{}': {}; {}", variant.profile, problem,
                variant.pgo == Pgo::use ? "make one with `llvm-profdata merge`, or use pgo-train"
                                        : "give a sample profile, or use sample-train");
}

void count_branches(llvm::Module& module, const std::string& file) {
  const std::vector<llvm::Instruction*> branches = branches_of(module);
  llvm::IRBuilder<> code(module.getContext());
  llvm::Type* count = code.getInt64Ty();
  llvm::Type* pointer = code.getPtrTy();
  auto* table = llvm::ArrayType::get(count, branches.size());
  auto* counts = new llvm::GlobalVariable(module, table, false, llvm::GlobalValue::InternalLinkage,
                                          llvm::Constant::getNullValue(table), "pipediff.counts");
  for (const auto [index, branch] : llvm::enumerate(branches)) {
    code.SetInsertPoint(branch);
    llvm::Value* slot = code.CreateConstInBoundsGEP1_64(count, counts, index);
    code.CreateStore(code.CreateAdd(code.CreateLoad(count, slot), code.getInt64(1)), slot);
  }

  auto* writer = llvm::Function::Create(llvm::FunctionType::get(code.getVoidTy(), false),
                                        llvm::GlobalValue::InternalLinkage, "pipediff.write", module);
  writer->addFnAttr(llvm::Attribute::NoProfile);
  code.SetInsertPoint(llvm::BasicBlock::Create(module.getContext(), "", writer));
  code.SetCurrentDebugLocation({});
  llvm::Type* size = code.getIntPtrTy(module.getDataLayout());
  llvm::Value* stream = code.CreateCall(module.getOrInsertFunction("fopen", pointer, pointer, pointer),
                                        {code.CreateGlobalString(file), code.CreateGlobalString("w")});
  code.CreateCall(
      module.getOrInsertFunction("fwrite", size, pointer, size, size, pointer),
      {counts, llvm::ConstantInt::get(size, sizeof(uint64_t)), llvm::ConstantInt::get(size, branches.size()), stream});
  code.CreateCall(module.getOrInsertFunction("fclose", code.getInt32Ty(), pointer), {stream});
  code.CreateRetVoid();
  llvm::appendToGlobalDtors(module, writer, /*Priority=*/1);
}

ProfileCheck::ProfileCheck(llvm::Module& module) : module_(module) {
  for (llvm::Instruction* branch : branches_of(module)) branches_.emplace_back(branch);
}

ProfileUse ProfileCheck::result(Pgo kind, const std::string& branch_counts) const {
  ProfileUse use;
  for (const llvm::Function& function : module_) {
    if (function.isDeclarationForLinker()) continue;
    ++use.functions;
    if (const auto entries = function.getEntryCount(); entries && (kind == Pgo::use || entries->getCount() > 0))
      ++use.matched;
  }
  if (branch_counts.size() != branches_.size() * sizeof(uint64_t)) return use;
  for (const auto& [index, handle] : llvm::enumerate(branches_)) {
    const auto* branch = llvm::cast_or_null<llvm::Instruction>(static_cast<llvm::Value*>(handle));
    uint64_t executed = 0;
    std::memcpy(&executed, &branch_counts[index * sizeof executed], sizeof executed);
    // Larger counts are scaled down to fit the metadata.
    if (branch == nullptr || !branch->getFunction()->getEntryCount() || executed > UINT32_MAX) continue;
    uint64_t weights = 0;
    branch->extractProfTotalWeight(weights);
    const auto [less, more] = std::minmax(executed, weights);
    const std::string function = branch->getFunction()->getName().str();
    if (more - less > tolerated_count && static_cast<double>(more) > tolerated_factor * static_cast<double>(less) &&
        (use.wrong_weights.empty() || use.wrong_weights.back().function != function))
      use.wrong_weights.push_back(
          {function, branch->getOpcodeName(), static_cast<int64_t>(executed), static_cast<int64_t>(weights)});
  }
  return use;
}

}  // namespace pipediff
