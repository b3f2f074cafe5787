#include "worker/code_sizes.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/MC/MCAsmBackend.h>
#include <llvm/MC/MCCodeEmitter.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCObjectFileInfo.h>
#include <llvm/MC/MCObjectWriter.h>
#include <llvm/MC/MCParser/MCAsmParser.h>
#include <llvm/MC/MCParser/MCTargetAsmParser.h>
#include <llvm/MC/MCStreamer.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Object/SymbolSize.h>
#include <llvm/Support/SourceMgr.h>

#include "worker/llvm_compat.h"

namespace pipediff {
namespace {

/// The assembler has one subtarget for the whole file, so it gets every feature that any function has.
std::unique_ptr<llvm::MCSubtargetInfo> widest_subtarget(const llvm::Module& module, const llvm::TargetMachine& target) {
  std::string cpu = target.getTargetCPU().str();
  std::string features = target.getTargetFeatureString().str();
  llvm::StringSet<> seen;
  // x86's assembler takes any instruction, and RISC-V's is told in the text.
  if (!target.getTargetTriple().isX86() && !target.getTargetTriple().isRISCV()) {
    for (const llvm::Function& function : module) {
      if (cpu.empty()) cpu = function.getFnAttribute("target-cpu").getValueAsString();
      for (const llvm::StringRef feature :
           llvm::split(function.getFnAttribute("target-features").getValueAsString(), ','))
        if (feature.starts_with("+") && seen.insert(feature).second) features += "," + feature.str();
    }
  }
  return std::unique_ptr<llvm::MCSubtargetInfo>(
      target.getTarget().createMCSubtargetInfo(compat::mc_triple_argument(target.getTargetTriple()), cpu, features));
}

bool assemble(llvm::StringRef assembly, const llvm::Module& module, const llvm::TargetMachine& machine,
              llvm::raw_pwrite_stream& out) {
  const llvm::Target& target = machine.getTarget();
  if (!target.hasMCAsmParser() || !target.hasMCAsmBackend()) return false;
  const llvm::Triple& triple = machine.getTargetTriple();
  const llvm::MCTargetOptions& options = machine.Options.MCOptions;
  const auto subtarget = widest_subtarget(module, machine);
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBufferCopy(assembly), llvm::SMLoc());
  llvm::MCContext context(triple, machine.getMCAsmInfo(), machine.getMCRegisterInfo(), subtarget.get(), &sources,
                          &options);
  const std::unique_ptr<llvm::MCObjectFileInfo> sections(
      target.createMCObjectFileInfo(context, machine.isPositionIndependent()));
  context.setObjectFileInfo(sections.get());
  context.setDwarfVersion(5);

  std::unique_ptr<llvm::MCAsmBackend> backend(
      target.createMCAsmBackend(*subtarget, *machine.getMCRegisterInfo(), options));
  std::unique_ptr<llvm::MCObjectWriter> writer = backend->createObjectWriter(out);
  std::unique_ptr<llvm::MCCodeEmitter> emitter(target.createMCCodeEmitter(*machine.getMCInstrInfo(), context));
  const std::unique_ptr<llvm::MCStreamer> streamer(target.createMCObjectStreamer(
      triple, context, std::move(backend), std::move(writer), std::move(emitter), *subtarget));
  const std::unique_ptr<llvm::MCAsmParser> parser(
      llvm::createMCAsmParser(sources, context, *streamer, *machine.getMCAsmInfo()));
  const std::unique_ptr<llvm::MCTargetAsmParser> dialect(
      target.createMCAsmParser(*subtarget, *parser, *machine.getMCInstrInfo(), options));
  parser->setTargetParser(*dialect);
  return !parser->Run(false);
}

/// Probes do not change the size of code, and their directives do not always parse.
std::string without_probes(llvm::StringRef assembly) {
  std::string text;
  text.reserve(assembly.size());
  for (const llvm::StringRef line : llvm::split(assembly, '\n'))
    if (!line.starts_with("\t.pseudoprobe")) text.append(line).push_back('\n');
  return text;
}

}  // namespace

std::optional<CodeSizes> assembled_sizes(llvm::StringRef assembly, const llvm::Module& module,
                                         const llvm::TargetMachine& target) {
  llvm::SmallString<0> bytes;
  llvm::raw_svector_ostream stream(bytes);
  if (!assemble(without_probes(assembly), module, target, stream)) return std::nullopt;
  const auto object =
      llvm::expectedToOptional(llvm::object::ObjectFile::createObjectFile(llvm::MemoryBufferRef(bytes, "code")));
  if (!object) return std::nullopt;

  CodeSizes sizes;
  for (const llvm::object::SectionRef& section : (*object)->sections())
    if (section.isText()) sizes.text_bytes += static_cast<int64_t>(section.getSize());
  for (const auto& [symbol, size] : llvm::object::computeSymbolSizes(**object))
    if (const auto name = llvm::expectedToOptional(symbol.getName())) sizes.symbols[*name] = static_cast<int64_t>(size);
  return sizes;
}

}  // namespace pipediff
