// One variant's pipeline: built by LLVM, edited, and wrapped so that each pass reports its position.
#pragma once

#include <llvm/IR/PassManager.h>

#include "model/protocol.h"
#include "worker/pass_tree.h"

namespace llvm {
class ModuleSummaryIndex;
class TargetMachine;
}  // namespace llvm

namespace pipediff {

class Monitor;

/// What the pipelines of one module share.
struct PipelineContext {
  llvm::TargetMachine* target = nullptr;
  llvm::PassInstrumentationCallbacks* callbacks = nullptr;
  Monitor* monitor = nullptr;
  Phase phase = Phase::optimise;
  llvm::ModuleSummaryIndex* summary = nullptr;
  bool print = false;
};

/// The pass that instruments for a profile, or applies one.
const char* profile_pass(Pgo pgo);

class Pipeline {
 public:
  Pipeline(const Variant& variant, const PipelineContext& context);
  Pipeline(Pipeline&&) noexcept;
  ~Pipeline();

  const BuiltPipeline& description() const { return description_; }
  llvm::PassBuilder& builder() { return *builder_; }

  bool runs_on_each_function(uint32_t step) const {
    return std::get<0>(steps_[step])->name() == "ModuleToFunctionPassAdaptor";
  }

  std::optional<uint32_t> step_named(std::string_view name) const;

  /// Each step can be taken once in a process.
  llvm::ModulePassManager take_steps(uint32_t first, uint32_t end);

 private:
  std::unique_ptr<llvm::PassBuilder> builder_;
  BuiltPipeline description_;
  std::vector<AnyPass> steps_;
};

}  // namespace pipediff
