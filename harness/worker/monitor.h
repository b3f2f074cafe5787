// Where every phase reports its passes. Timing, failure reports and blame are all fed from here.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/ADT/StringMap.h>

#include "worker/copies.h"
#include "worker/meter.h"
#include "worker/odometer.h"
#include "worker/shortcuts.h"

namespace llvm {
class Function;
class MachineFunction;
class Module;
}  // namespace llvm

namespace pipediff {

class Tracer;

/// What a pass says of its work. Some passes change the IR and still preserve everything, so that is checked; but not
/// after a loop pass, where a look at the whole function each time would be quadratic.
enum class Claim { changed, unchanged, surely_unchanged };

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

  Shortcuts& shortcuts() { return shortcuts_; }

  /// Counts an optional pass, unless the run's limit on them is reached.
  bool admits(uint32_t position, const llvm::Function* function);
  const Bisection& bisection() const { return bisection_; }
  bool limits_passes() const { return pass_limit_.has_value(); }

  /// Whether anyone needs to hear what passes did to the code.
  bool inspects() const { return tracer_ != nullptr || verify_each_; }
  void inspect(uint32_t position, llvm::ArrayRef<const llvm::Function*> functions, Claim claim,
               MachineCode machine_code = {});
  void inspect(uint32_t position, const llvm::Module& module, Claim claim, MachineCode machine_code = {});

 private:
  void open(Meter::Account account);
  void publish(Meter::Account account);
  void stop_if_broken(std::optional<Broken> broken, uint32_t position) const;

  std::optional<Meter> meter_;
  Tracer* tracer_ = nullptr;
  bool verify_each_ = false;
  std::optional<Odometer> odometer_;
  std::optional<uint32_t> pass_limit_;
  Bisection bisection_;
  Shortcuts shortcuts_;
  std::vector<Whereabouts::Pass> passes_;
  std::vector<Meter::Account> open_;
  uint32_t published_function_ = 0;

  llvm::StringMap<uint32_t> function_ids_;
  std::vector<llvm::StringRef> function_names_;
  llvm::DenseMap<const char*, uint32_t> analysis_ids_;
  std::vector<llvm::StringRef> analysis_names_;
};

}  // namespace pipediff
