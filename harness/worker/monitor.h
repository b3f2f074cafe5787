// Where every phase reports its passes. Timing, failure reports and blame are all fed from here.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringMap.h>

#include "worker/children.h"
#include "worker/meter.h"

namespace llvm {
class Function;
class MachineFunction;
class Module;
}  // namespace llvm

namespace pipediff {

class Tracer;

class Monitor {
 public:
  using MachineCode = llvm::function_ref<const llvm::MachineFunction*(const llvm::Function&)>;

  /// Starts a run. `tracer` may be null.
  void begin(const Run& run, const PassList& passes, Tracer* tracer);
  Costs finish();

  /// Registers a pass of the code generator, and returns its position.
  uint32_t add_pass(const PassEntry& pass);

  /// Passes nest. `function` is null for a module pass.
  void enter(uint32_t position, const llvm::Function* function);
  void enter_analysis(llvm::StringRef name);
  void leave();

  /// Whether anyone needs to hear what passes did to the code.
  bool inspects() const { return tracer_ != nullptr || verify_each_; }
  void inspect(uint32_t position, llvm::ArrayRef<const llvm::Function*> functions, bool changed,
               MachineCode machine_code = {});
  void inspect(uint32_t position, const llvm::Module& module, MachineCode machine_code = {});

 private:
  void open(Meter::Account account);
  void publish(Meter::Account account);
  void stop_if_broken(std::optional<Broken> broken, uint32_t position) const;

  std::optional<Meter> meter_;
  Tracer* tracer_ = nullptr;
  bool verify_each_ = false;
  std::vector<Whereabouts::Pass> passes_;
  std::vector<Meter::Account> open_;
  uint32_t published_function_ = 0;

  llvm::StringMap<uint32_t> function_ids_;
  std::vector<llvm::StringRef> function_names_;
  llvm::DenseMap<const char*, uint32_t> analysis_ids_;
  std::vector<llvm::StringRef> analysis_names_;
};

}  // namespace pipediff
