#include "worker/module_reader.h"

#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/CodeGen/CommandFlags.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/Transforms/IPO/WholeProgramDevirt.h>

#include "worker/llvm_compat.h"
#include "worker/observe.h"
#include "worker/options.h"

namespace pipediff {
namespace {

std::unique_ptr<llvm::TargetMachine> optimiser_target(const std::string& triple) {
  auto target = llvm::codegen::createTargetMachineForTriple(triple, llvm::CodeGenOptLevel::None);
  if (target) return std::move(*target);
  llvm::consumeError(target.takeError());
  return nullptr;
}

/// Unlike opt, clang and lld tell the optimiser that code is position-independent, and it makes relative lookup tables.
std::unique_ptr<llvm::TargetMachine> position_independent(const llvm::TargetMachine& like) {
  return std::unique_ptr<llvm::TargetMachine>(like.getTarget().createTargetMachine(
      compat::triple_argument(like.getTargetTriple()), like.getTargetCPU(), like.getTargetFeatureString(), like.Options,
      llvm::Reloc::PIC_, llvm::codegen::getExplicitCodeModel(), like.getOptLevel()));
}

std::optional<std::string> chosen_data_layout(llvm::StringRef own_triple, llvm::StringRef own_layout) {
  const ToolOptions& options = tool_options();
  if (!options.data_layout.empty()) return options.data_layout;
  const std::string triple = options.triple.empty() ? own_triple.str() : llvm::Triple::normalize(options.triple);
  if (!own_layout.empty() || triple.empty()) return std::nullopt;
  const auto target = optimiser_target(triple);
  if (!target) return std::nullopt;
  return target->createDataLayout().getStringRepresentation();
}

[[noreturn]] void refuse(const llvm::SMDiagnostic& problem, llvm::MemoryBufferRef buffer) {
  const std::string message = problem.getMessage().str();
  if (llvm::hasUTF16ByteOrderMark({buffer.getBufferStart(), buffer.getBufferSize()}))
    throw InputError("it is in UTF-16; save it as UTF-8");
  if (const llvm::file_magic kind = llvm::identify_magic(buffer.getBuffer());
      kind != llvm::file_magic::unknown && kind != llvm::file_magic::bitcode)
    throw InputError("it is not IR; `pipediff corpus add` takes the bitcode out of objects and archives");
  if (problem.getLineNo() > 0)
    throw InputError(
        "line {}, column {}: {}; correct it, or if it is IR of a newer LLVM than {}, choose that with llvm=",
        problem.getLineNo(), problem.getColumnNo() + 1, message, LLVM_VERSION_STRING);
  const std::string producer = llvm::expectedToOptional(llvm::getBitcodeProducerString(buffer)).value_or("");
  int major = 0;
  if (llvm::StringRef version(producer);
      version.consume_front("LLVM") && !version.consumeInteger(10, major) && major > LLVM_VERSION_MAJOR)
    throw InputError(
        "it was written by LLVM {0}, which is too new for LLVM {1} ({2}); give its source instead, make it with "
        "clang-{3}, or use llvm={0}",
        major, LLVM_VERSION_STRING, message, LLVM_VERSION_MAJOR);
  throw InputError("the bitcode is damaged ({}); make it again", message);
}

void keep_bodies(llvm::Module& module, uint32_t first, uint32_t end) {
  uint32_t index = 0;
  for (llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    if (const uint32_t own = index++; own >= first && own < end) continue;
    // An empty body, unlike a declaration, stays valid under any alias, comdat or linkage.
    function.dropAllReferences();
    new llvm::UnreachableInst(module.getContext(), llvm::BasicBlock::Create(module.getContext(), "", &function));
  }
}

}  // namespace

ReadModule read_module(const Load& request, llvm::LLVMContext& context) {
  const ToolOptions& options = tool_options();
  const llvm::MemoryBufferRef buffer(request.input.bytes, request.input.name);
  const llvm::StringRef bytes = buffer.getBuffer();
  context.setDiscardValueNames(
      options.discard_value_names ||
      (request.phase == Phase::pre_link && llvm::isBitcode(bytes.bytes_begin(), bytes.bytes_end())));  // As clang does.
  context.enableDebugTypeODRUniquing();
  llvm::SMDiagnostic problem;
  ReadModule read{llvm::parseIR(buffer, problem, context, llvm::ParserCallbacks(chosen_data_layout))};
  if (!read.module) refuse(problem, buffer);
  llvm::Module& module = *read.module;

  if (!request.variants.empty() && request.variants.front().strip_debug) llvm::StripDebugInfo(module);
  if (!options.triple.empty())
    module.setTargetTriple(compat::triple_argument(llvm::Triple(llvm::Triple::normalize(options.triple))));
  if (const auto broken = options.disable_verify || request.is_verified ? std::nullopt : verify(module))
    throw InputError("it is not valid IR; correct this: {}", llvm::StringRef(broken->message).trim().str());
  if (request.kept_bodies) keep_bodies(module, request.kept_bodies->first, request.kept_bodies->second);
  if (request.phase == Phase::optimise)
    llvm::updateVCallVisibilityInModule(module, false, {}, false, [](llvm::StringRef) { return true; });

  const llvm::Triple triple(module.getTargetTriple());
  if (triple.getArch() != llvm::Triple::UnknownArch) {
    read.target = optimiser_target(triple.str());
    if (read.target && request.in_program && module.getPICLevel() != llvm::PICLevel::NotPIC &&
        !llvm::codegen::getExplicitRelocModel())
      read.target = position_independent(*read.target);
  } else if (!triple.getArchName().empty() && triple.getArchName() != "unknown") {
    const std::string message =
        fmt::format("LLVM {} knows no architecture '{}'; `llc --version` lists those that it has", LLVM_VERSION_STRING,
                    triple.getArchName().str());
    if (options.triple.empty()) throw InputError("{}", message);
    throw Error("{}", message);
  }
  const bool has_target = triple.getArch() != llvm::Triple::UnknownArch;
  llvm::codegen::setFunctionAttributes(has_target ? llvm::codegen::getCPUStr() : "",
                                       has_target ? llvm::codegen::getFeaturesStr() : "", module);
  return read;
}

llvm::TargetLibraryInfoImpl library_info(const llvm::Triple& triple, const llvm::TargetMachine* target) {
  llvm::TargetLibraryInfoImpl info =
      compat::library_info(triple, target != nullptr ? target->Options : llvm::TargetOptions());
  if (tool_options().disable_library_calls) info.disableAllFunctions();
  return info;
}

}  // namespace pipediff
