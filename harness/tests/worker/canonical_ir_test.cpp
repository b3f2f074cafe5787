#include <gtest/gtest.h>
#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/SourceMgr.h>

#include "worker/observe.h"

namespace pipediff {
namespace {

Digest digest_of(const char* text) {
  llvm::LLVMContext context;
  llvm::SMDiagnostic problem;
  return observe_ir(*llvm::parseAssemblyString(text, problem, context), nullptr, {}).functions.at("f").digest;
}

TEST(CanonicalIr, IgnoresLocalNames) {
  EXPECT_EQ(digest_of("define i8 @f(i8 %a) { ret i8 %a }"), digest_of("define i8 @f(i8 %b) { ret i8 %b }"));
}

}  // namespace
}  // namespace pipediff
