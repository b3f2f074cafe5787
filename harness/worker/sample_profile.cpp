#include "worker/sample_profile.h"

#include <fmt/core.h>
#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/BranchProbabilityInfo.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PseudoProbe.h>
#include <llvm/ProfileData/InstrProfReader.h>
#include <llvm/ProfileData/SampleProf.h>
#include <llvm/Support/VirtualFileSystem.h>

namespace pipediff {
namespace {

using Place = std::pair<uint32_t, uint32_t>;

struct Samples {
  uint64_t count = 0;
  std::map<std::string, uint64_t> targets;
};

std::optional<Place> place_of(const llvm::Instruction& instruction, bool by_probe) {
  if (by_probe) {
    const auto probe = llvm::extractProbe(instruction);
    return probe ? std::optional(Place(probe->Id, 0)) : std::nullopt;
  }
  // The profile loader takes no weight from these, whose locations often belong to other blocks.
  const llvm::DILocation* location = instruction.getDebugLoc();
  if (location == nullptr || location->getLine() == 0 ||
      llvm::isa<llvm::BranchInst, llvm::IntrinsicInst, llvm::PHINode>(instruction))
    return std::nullopt;
  return Place(llvm::sampleprof::FunctionSamples::getOffset(location), location->getBaseDiscriminator());
}

void add_targets(const llvm::CallBase& call, uint64_t count, llvm::InstrProfSymtab& names, Samples& samples) {
  constexpr uint32_t most_targets = 8;
  if (const llvm::Function* callee = call.getCalledFunction(); callee != nullptr && !callee->isIntrinsic() && count > 0)
    samples.targets[callee->getName().str()] += count;
  uint64_t total = 0;
  for (const InstrProfValueData& target :
       llvm::getValueProfDataFromInst(call, llvm::IPVK_IndirectCallTarget, most_targets, total))
    if (const llvm::StringRef name = names.getFuncOrVarName(target.Value); !name.empty())
      samples.targets[llvm::getParsedIRPGOName(name).second.str()] += target.Count;
}

std::string function_text(llvm::Function& function, uint64_t entries, std::optional<uint64_t> checksum,
                          llvm::InstrProfSymtab& names) {
  llvm::DominatorTree dominators(function);
  const llvm::LoopInfo loops(dominators);
  const llvm::BranchProbabilityInfo probabilities(function, loops, nullptr, &dominators);
  const llvm::BlockFrequencyInfo frequencies(function, probabilities, loops);
  std::map<Place, Samples> places;
  for (const llvm::BasicBlock& block : function) {
    const uint64_t count = frequencies.getBlockProfileCount(&block).value_or(0);
    for (const llvm::Instruction& instruction : block) {
      const auto place = place_of(instruction, checksum.has_value());
      if (!place) continue;
      Samples& samples = places[*place];
      samples.count = std::max(samples.count, count);
      if (const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) add_targets(*call, count, names, samples);
    }
  }
  uint64_t total = 0;
  std::string body;
  for (const auto& [place, samples] : places) {
    total += samples.count;
    body +=
        fmt::format(" {}{}: {}", place.first, place.second != 0 ? fmt::format(".{}", place.second) : "", samples.count);
    for (const auto& [target, count] : samples.targets) body += fmt::format(" {}:{}", target, count);
    body += '\n';
  }
  if (checksum) body += fmt::format(" !CFGChecksum: {}\n", *checksum);
  return places.empty() ? "" : fmt::format("{}:{}:{}\n{}", function.getName().str(), total, entries, body);
}

}  // namespace

Listings sample_profile(llvm::Module& module, const std::string& instrumentation_profile) {
  const auto reader =
      llvm::cantFail(llvm::IndexedInstrProfReader::create(instrumentation_profile, *llvm::vfs::getRealFileSystem()));
  llvm::StringMap<uint64_t> checksums;
  if (const llvm::NamedMDNode* descriptions = module.getNamedMetadata(llvm::PseudoProbeDescMetadataName))
    for (const llvm::MDNode* description : descriptions->operands())
      checksums[llvm::cast<llvm::MDString>(description->getOperand(2))->getString()] =
          llvm::mdconst::extract<llvm::ConstantInt>(description->getOperand(1))->getZExtValue();

  Listings functions;
  for (llvm::Function& function : module) {
    const auto entries = function.isDeclarationForLinker() ? std::nullopt : function.getEntryCount();
    if (!entries || entries->getCount() == 0) continue;
    functions[function.getName().str()] = function_text(
        function, entries->getCount(),
        checksums.empty() ? std::nullopt : std::optional(checksums.lookup(function.getName())), reader->getSymtab());
  }
  return functions;
}

}  // namespace pipediff
