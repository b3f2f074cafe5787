#include "worker/marked_pass_manager.h"

#include <llvm/CodeGen/MachineModuleInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/PassInfo.h>

#include "worker/monitor.h"

namespace pipediff {

class MarkedPassManager::FunctionMarker : public llvm::FunctionPass {
 public:
  FunctionMarker(MarkedPassManager& manager, uint32_t index) : FunctionPass(id), manager_(manager), index_(index) {}
  void getAnalysisUsage(llvm::AnalysisUsage& usage) const override { usage.setPreservesAll(); }
  bool runOnFunction(llvm::Function& function) override {
    manager_.reach(index_, *this, *function.getParent(), &function);
    return false;
  }

 private:
  static inline char id = 0;
  MarkedPassManager& manager_;
  uint32_t index_;
};

class MarkedPassManager::ModuleMarker : public llvm::ModulePass {
 public:
  ModuleMarker(MarkedPassManager& manager, uint32_t index) : ModulePass(id), manager_(manager), index_(index) {}
  void getAnalysisUsage(llvm::AnalysisUsage& usage) const override { usage.setPreservesAll(); }
  bool runOnModule(llvm::Module& module) override {
    manager_.reach(index_, *this, module, nullptr);
    return false;
  }

 private:
  static inline char id = 0;
  MarkedPassManager& manager_;
  uint32_t index_;
};

MarkedPassManager::MarkedPassManager(Monitor& monitor, AfterMachinePass after_machine_pass)
    : monitor_(monitor), after_machine_pass_(std::move(after_machine_pass)) {
  add_entry("codegen-setup");
}

uint32_t MarkedPassManager::add_entry(std::string name) {
  const uint32_t occurrence = ++occurrences_[name];
  passes_.push_back({.name = name, .text = std::move(name), .phase = Phase::codegen, .occurrence = occurrence});
  return passes_.size() - 1;
}

void MarkedPassManager::add(llvm::Pass* pass) {
  const llvm::PassInfo* info = llvm::Pass::lookupPassInfo(pass->getPassID());
  const std::string name = (info != nullptr ? info->getPassArgument() : pass->getPassName()).str();
  const llvm::PassKind kind = pass->getPassKind();
  // What the machine verifier finds is the fault of the pass before it.
  if (pass->getAsImmutablePass() == nullptr && kind != llvm::PT_CallGraphSCC && name != "machineverifier") {
    const bool is_loop_pass = kind == llvm::PT_Loop || kind == llvm::PT_Region;
    // A marker between two loop passes would split their group and change the order of work. They share one
    // position, under the name of the last.
    if (std::exchange(among_loop_passes_, is_loop_pass) && is_loop_pass) {
      passes_.pop_back();
      add_entry(name);
    } else if (kind == llvm::PT_Module) {
      PassManager::add(new ModuleMarker(*this, add_entry(name)));
    } else {
      PassManager::add(new FunctionMarker(*this, add_entry(name)));
    }
  }
  PassManager::add(pass);
}

PassList MarkedPassManager::run_marked(llvm::Module& module) {
  PassManager::add(new ModuleMarker(*this, add_entry("emit-module")));
  first_position_ = monitor_.add_pass(passes_.front());
  for (const PassEntry& pass : llvm::drop_begin(passes_)) monitor_.add_pass(pass);
  // The outer account covers the moments between two passes.
  monitor_.enter(first_position_, nullptr);
  monitor_.enter(first_position_, nullptr);
  run(module);
  monitor_.leave();
  monitor_.leave();
  return passes_;
}

void MarkedPassManager::finish_pass(const llvm::Module& module) {
  const auto machine_code = [&](const llvm::Function& function) -> const llvm::MachineFunction* {
    return machine_module_ != nullptr ? machine_module_->getMachineFunction(function) : nullptr;
  };
  monitor_.leave();
  if (running_on_ == nullptr) {
    if (monitor_.inspects()) monitor_.inspect(first_position_ + running_, module, Claim::changed, machine_code);
    return;
  }
  if (monitor_.inspects()) monitor_.inspect(first_position_ + running_, running_on_, Claim::changed, machine_code);
  if (const llvm::MachineFunction* machine = machine_code(*running_on_)) after_machine_pass_(*machine);
}

void MarkedPassManager::reach(uint32_t index, const llvm::Pass& marker, const llvm::Module& module,
                              const llvm::Function* function) {
  if (machine_module_ == nullptr)
    if (auto* wrapper = marker.getAnalysisIfAvailable<llvm::MachineModuleInfoWrapperPass>())
      machine_module_ = &wrapper->getMMI();
  finish_pass(module);
  running_ = index;
  running_on_ = function;
  monitor_.enter(first_position_ + index, function);
}

}  // namespace pipediff
