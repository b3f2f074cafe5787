// Every difference between the supported LLVM releases, 19 to 22.
#pragma once

#include <llvm/ADT/Twine.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Config/llvm-config.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/ModRef.h>
#include <llvm/Support/PGOOptions.h>
#include <llvm/Support/VirtualFileSystem.h>
#include <llvm/Target/TargetMachine.h>

#if LLVM_VERSION_MAJOR < 19
#error "pipediff needs LLVM 19 or newer"
#endif

#if LLVM_VERSION_MAJOR >= 22
#include <llvm/Analysis/RuntimeLibcallInfo.h>
#include <llvm/Plugins/PassPlugin.h>
#else
#include <llvm/Passes/PassPlugin.h>
#endif

namespace pipediff::compat {

/// A triple as modules and targets take it: a string until 20, an object since.
inline auto triple_argument(const llvm::Triple& triple) {
#if LLVM_VERSION_MAJOR >= 21
  return triple;
#else
  return triple.str();
#endif
}

/// The machine-code layer followed a release later.
inline auto mc_triple_argument(const llvm::Triple& triple) {
#if LLVM_VERSION_MAJOR >= 22
  return triple;
#else
  return triple.str();
#endif
}

inline llvm::PGOOptions pgo_options(const std::string& profile, llvm::PGOOptions::PGOAction action, bool probes,
                                    bool debug_info_for_profiling) {
  return {profile,
          "",
          "",
          "",
#if LLVM_VERSION_MAJOR < 22
          llvm::vfs::getRealFileSystem(),
#endif
          action,
          llvm::PGOOptions::NoCSAction,
          llvm::PGOOptions::ColdFuncOpt::Default,
          debug_info_for_profiling,
          probes};
}

inline llvm::TargetLibraryInfoImpl library_info(const llvm::Triple& triple,
                                                [[maybe_unused]] const llvm::TargetOptions& options) {
#if LLVM_VERSION_MAJOR >= 22
  return llvm::TargetLibraryInfoImpl(triple, options.VecLib);
#else
  return llvm::TargetLibraryInfoImpl(triple);
#endif
}

/// Since 22, opt and llc tell both kinds of pass manager about the runtime library.
template <class Manager>
void add_runtime_library([[maybe_unused]] Manager& manager, [[maybe_unused]] const llvm::TargetMachine& target) {
#if LLVM_VERSION_MAJOR >= 22
  const llvm::TargetOptions& options = target.Options;
  const auto create = [&]<class Info>() {
    return std::make_unique<Info>(target.getTargetTriple(), options.ExceptionModel, options.FloatABIType,
                                  options.EABIVersion, options.MCOptions.ABIName, options.VecLib);
  };
  if constexpr (std::is_base_of_v<llvm::legacy::PassManagerBase, Manager>)
    manager.add(create.template operator()<llvm::RuntimeLibraryInfoWrapper>().release());
  else
    manager.registerPass([&] { return std::move(*create.template operator()<llvm::RuntimeLibraryAnalysis>()); });
#endif
}

/// Since 20, SystemZ rejects calls without extension attributes unless told not to, as llc does.
inline void allow_any_argument_abi([[maybe_unused]] llvm::TargetOptions& options) {
#if LLVM_VERSION_MAJOR >= 20
  options.VerifyArgABICompliance = 0;
#endif
}

inline bool has_same_sign([[maybe_unused]] const llvm::ICmpInst& compare) {
#if LLVM_VERSION_MAJOR >= 20
  return compare.hasSameSign();
#else
  return false;
#endif
}

/// An attribute as the newest release spells it.
inline std::string attribute_text(llvm::Attribute attribute, [[maybe_unused]] llvm::LLVMContext& context) {
#if LLVM_VERSION_MAJOR < 21
  if (attribute.hasAttribute(llvm::Attribute::NoCapture)) return "captures(none)";
#endif
#if LLVM_VERSION_MAJOR >= 22
  // Only AArch64's matrix intrinsics tell these locations from other memory, and old bitcode reads as not touching
  // them.
  if (attribute.hasAttribute(llvm::Attribute::Memory)) {
    llvm::MemoryEffects effects = attribute.getMemoryEffects();
    for (const auto location : {llvm::IRMemLocation::TargetMem0, llvm::IRMemLocation::TargetMem1})
      if (effects.getModRef(location) == llvm::ModRefInfo::NoModRef ||
          effects.getModRef(location) == effects.getModRef(llvm::IRMemLocation::InaccessibleMem))
        effects = effects.getWithModRef(location, effects.getModRef(llvm::IRMemLocation::Other));
    return llvm::Attribute::getWithMemoryEffects(context, effects).getAsString();
  }
#endif
  return attribute.getAsString();
}

}  // namespace pipediff::compat
