// Remembers every state that each function passes through, and the remarks of each pass, for blame.
#pragma once

#include <llvm/IR/ValueHandle.h>

#include "model/protocol.h"
#include "worker/canonical_ir.h"
#include "worker/monitor.h"

namespace llvm {
class MachineFunction;
}

namespace pipediff {

class Tracer {
 public:
  /// Takes the module as it is now for the input, and starts collecting its context's remarks. After a link, an
  /// imported function may have a namesake here, so its history is under "imported " and its whole symbol.
  Tracer(const llvm::Module& module, Ignored ignored, Phase phase);

  /// Call after each function, loop or call-graph pass, before recording what it did.
  void tick() { ++clock_; }

  void record(uint32_t position, const llvm::Function& function, const llvm::MachineFunction* machine, Claim claim);

  /// After a module pass: notes the functions that it changed, made or deleted.
  void record_module(uint32_t position, Claim claim,
                     llvm::function_ref<const llvm::MachineFunction*(const llvm::Function&)> machine_code);

  void add_remark(const llvm::Function& function, std::string remark);

  Histories histories() const;
  Snapshot snapshot(const SnapshotKey& key);

 private:
  struct Trace {
    FunctionHistory history{.states = {FunctionState()}};
    std::vector<Listing::Lines> listings{1};
    std::multimap<uint32_t, std::string> remarks;
    uint64_t fingerprint = 0;
    Walk walk;
    uint32_t seen_at = 0;
    bool lowered = false;
  };

  std::string key_of(const llvm::Function& function);
  Trace& trace_of(const llvm::Function& function);
  bool update(Trace& trace, const llvm::Function& function, const llvm::MachineFunction* machine, Claim claim);
  void add_event(Trace& trace, uint32_t position) const;

  const llvm::Module& module_;
  CanonicalIr canonical_;
  bool after_link_;
  llvm::StringMap<Trace> traces_;
  llvm::WeakVH last_function_;
  Trace* last_trace_ = nullptr;
  Listing::Lines lines_;
  uint32_t clock_ = 0;
};

}  // namespace pipediff
