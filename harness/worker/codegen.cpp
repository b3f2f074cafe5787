#include "worker/codegen.h"

#include <llvm/CodeGen/CommandFlags.h>
#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/IR/Mangler.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/xxhash.h>
#include <llvm/TargetParser/Host.h>

#include "worker/canonical_assembly.h"
#include "worker/canonical_ir.h"
#include "worker/code_sizes.h"
#include "worker/llvm_compat.h"
#include "worker/marked_pass_manager.h"
#include "worker/module_reader.h"
#include "worker/options.h"

namespace pipediff {
namespace {

llvm::CodeGenOptLevel codegen_level(const Variant& variant) {
  return llvm::CodeGenOpt::parseLevel(optimisation_level(variant)[1]).value_or(llvm::CodeGenOptLevel::Default);
}

std::unique_ptr<llvm::TargetMachine> codegen_target(llvm::Module& module, const CodegenRequest& request) {
  llvm::Triple triple(module.getTargetTriple());
  if (triple.str().empty()) triple.setTriple(llvm::sys::getDefaultTargetTriple());
  std::string problem;
  const llvm::Target* target = llvm::TargetRegistry::lookupTarget(llvm::codegen::getMArch(), triple, problem);
  if (target == nullptr)
    throw InputError("LLVM {} cannot generate code for '{}'; choose another target with -mtriple=", LLVM_VERSION_STRING,
                     triple.str());

  llvm::TargetOptions options = llvm::codegen::InitTargetOptionsFromCodeGenFlags(triple);
  options.MCOptions.AsmVerbose = request.outputs.code == CodeFormat::assembly;
  options.MCOptions.PreserveAsmComments = true;
  options.MCOptions.MCUseDwarfDirectory = llvm::MCTargetOptions::DefaultDwarfDirectory;
  options.BinutilsVersion = llvm::TargetMachine::parseBinutilsVersion("");
  compat::allow_any_argument_abi(options);
  if (request.variant->lto != Lto::none)
    options.FunctionSections = options.DataSections = options.EmitAddrsig = true;  // As lld does.

  std::optional<llvm::Reloc::Model> relocation = llvm::codegen::getExplicitRelocModel();
  if (!relocation && module.getPICLevel() != llvm::PICLevel::NotPIC) relocation = llvm::Reloc::PIC_;
  std::unique_ptr<llvm::TargetMachine> machine(target->createTargetMachine(
      compat::triple_argument(triple), llvm::codegen::getCPUStr(), llvm::codegen::getFeaturesStr(), options, relocation,
      llvm::codegen::getExplicitCodeModel(), codegen_level(*request.variant)));
  if (const auto model = module.getCodeModel(); model && !llvm::codegen::getExplicitCodeModel())
    machine->setCodeModel(*model);
  if (const auto threshold = llvm::codegen::getExplicitLargeDataThreshold()) machine->setLargeDataThreshold(*threshold);
  module.setDataLayout(machine->createDataLayout());
  return machine;
}

std::string symbol_of(const llvm::GlobalValue& global, const llvm::Mangler& mangler, bool linker_private = false) {
  llvm::SmallString<128> symbol;
  mangler.getNameWithPrefix(symbol, &global, linker_private);
  return symbol.str().str();
}

/// Cuts the assembly into functions as it is printed, and notes what only the machine code can tell.
class AssemblyObserver {
 public:
  explicit AssemblyObserver(const llvm::SmallVectorImpl<char>& output) : output_(output) {}

  void after_machine_pass(const llvm::MachineFunction& function) {
    // What was printed before a function's first machine pass is the head of the file.
    if (std::exchange(current_, &function.getFunction()) != current_) consumed_ = output_.size();
    if (output_.size() == consumed_) return;
    Printed& printed = printed_[current_];
    printed.assembly.append(output_.begin() + std::exchange(consumed_, output_.size()), output_.end());
    printed.stack_bytes = static_cast<int64_t>(function.getFrameInfo().getStackSize());
    const llvm::TargetInstrInfo* instructions = function.getSubtarget().getInstrInfo();
    for (const llvm::MachineBasicBlock& block : function)
      printed.spills += llvm::count_if(block.instrs(), [&](const llvm::MachineInstr& instruction) {
        return instruction.getSpillSize(instructions) || instruction.getFoldedSpillSize(instructions);
      });
  }

  void observe(const llvm::Module& module, const llvm::TargetMachine& target, Ignored ignored, Finished& result) const {
    CanonicalIr canonical(ignored);
    const llvm::Mangler mangler;
    llvm::StringMap<std::string> renamed;
    for (const llvm::GlobalValue& global : module.global_values())
      for (const bool linker_private : {false, true})
        renamed[symbol_of(global, mangler, linker_private)] = canonical.operands().constant(global).text.substr(1);

    const std::optional<CodeSizes> sizes = assembled_sizes({output_.data(), output_.size()}, module, target);
    MachineObservation& machine = result.observation.machine.emplace();
    if (sizes) machine.text_bytes = sizes->text_bytes;
    for (const auto& [function, printed] : printed_) {
      CanonicalAssembly assembly =
          canonical_assembly(printed.assembly, symbol_of(*function, mangler), *target.getMCAsmInfo(), renamed);
      const std::string name = canonical.operands().name(*function);
      MachineFunction& facts = machine.functions[name];
      facts = {llvm::xxh3_64bits(assembly.text), assembly.instructions, printed.stack_bytes, printed.spills};
      if (const std::string symbol = symbol_of(*function, mangler); sizes && sizes->symbols.contains(symbol))
        facts.text_bytes = sizes->symbols.lookup(symbol);
      result.artifacts.assembly[name] = std::move(assembly.text);
    }
  }

 private:
  struct Printed {
    std::string assembly;
    int64_t stack_bytes = 0;
    int64_t spills = 0;
  };

  const llvm::SmallVectorImpl<char>& output_;
  size_t consumed_ = 0;
  const llvm::Function* current_ = nullptr;
  llvm::DenseMap<const llvm::Function*, Printed> printed_;
};

}  // namespace

void generate_code(llvm::Module& module, const CodegenRequest& request, Monitor& monitor, Finished& result) {
  const std::unique_ptr<llvm::TargetMachine> target = codegen_target(module, request);
  const CodeFormat format = request.outputs.object ? CodeFormat::object : request.outputs.code;
  const bool observes = format == CodeFormat::listing && request.outputs.observation;
  llvm::SmallVector<char, 0> output;
  llvm::raw_svector_ostream stream(output);
  AssemblyObserver observer(output);
  {
    MarkedPassManager passes(monitor, [&](const llvm::MachineFunction& function) {
      if (observes) observer.after_machine_pass(function);
    });
    passes.add(new llvm::TargetLibraryInfoWrapperPass(library_info(target->getTargetTriple(), target.get())));
    compat::add_runtime_library(passes, *target);
    const auto type =
        format == CodeFormat::object ? llvm::CodeGenFileType::ObjectFile : llvm::CodeGenFileType::AssemblyFile;
    if (target->addPassesToEmitFile(passes, stream, nullptr, type, tool_options().disable_verify))
      throw InputError("the target '{}' cannot write {} files", target->getTargetTriple().str(), name_of(format));
    result.codegen_passes = passes.run_marked(module);
  }
  if (observes) observer.observe(module, *target, request.ignored, result);
  if (format != CodeFormat::listing)
    (request.outputs.object ? result.artifacts.object : result.artifacts.machine_code)
        .assign(output.begin(), output.end());
}

}  // namespace pipediff
