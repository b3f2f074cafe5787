// The code generator's pass manager has no callbacks. This one puts a marker before each pass instead.
#pragma once

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/LegacyPassManager.h>

#include <functional>

#include "model/observation.h"

namespace llvm {
class MachineFunction;
class MachineModuleInfo;
}  // namespace llvm

namespace pipediff {

class Monitor;

class MarkedPassManager : public llvm::legacy::PassManager {
 public:
  /// Called after each pass over machine code.
  using AfterMachinePass = std::function<void(const llvm::MachineFunction&)>;

  MarkedPassManager(Monitor& monitor, AfterMachinePass after_machine_pass);

  void add(llvm::Pass* pass) override;

  /// Runs the passes, and returns their list.
  PassList run_marked(llvm::Module& module);

 private:
  class FunctionMarker;
  class ModuleMarker;

  uint32_t add_entry(std::string name);
  void finish_pass(const llvm::Module& module);
  void reach(uint32_t index, const llvm::Pass& marker, const llvm::Module& module, const llvm::Function* function);

  Monitor& monitor_;
  AfterMachinePass after_machine_pass_;
  PassList passes_;
  llvm::StringMap<uint32_t> occurrences_;
  bool among_loop_passes_ = false;

  uint32_t first_position_ = 0;
  uint32_t running_ = 0;
  const llvm::Function* running_on_ = nullptr;
  llvm::MachineModuleInfo* machine_module_ = nullptr;
};

}  // namespace pipediff
