// Reads a module and readies it for the optimiser, step for step as opt does.
#pragma once

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

#include "model/error.h"
#include "model/protocol.h"

namespace pipediff {

/// The module is at fault, whatever the variant.
struct InputError : Error {
  using Error::Error;
};

struct ReadModule {
  std::unique_ptr<llvm::Module> module;
  std::unique_ptr<llvm::TargetMachine> target;  ///< Null for a module without a triple.
};

ReadModule read_module(const Load& request, llvm::LLVMContext& context);

/// The C library as -disable-simplify-libcalls and -vector-library describe it. `target` may be null.
llvm::TargetLibraryInfoImpl library_info(const llvm::Triple& triple, const llvm::TargetMachine* target);

}  // namespace pipediff
