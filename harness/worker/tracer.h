// Remembers every state that each function passes through, and the remarks of each pass, for blame.
#pragma once

#include "model/protocol.h"
#include "worker/canonical_ir.h"

namespace llvm {
class MachineFunction;
}

namespace pipediff {

class Tracer {
 public:
  /// Takes the module as it is now for the input, and starts collecting its context's remarks.
  Tracer(const llvm::Module& module, Ignored ignored);

  /// Call after each function, loop or call-graph pass, before recording what it did.
  void tick() { ++clock_; }

  /// Where the pass says that it changed nothing, `may_have_changed` saves looking.
  void record(uint32_t position, const llvm::Function& function, const llvm::MachineFunction* machine,
              bool may_have_changed);

  /// After a module pass: notes the functions that it changed, made or deleted.
  void record_module(uint32_t position,
                     llvm::function_ref<const llvm::MachineFunction*(const llvm::Function&)> machine_code);

  void add_remark(llvm::StringRef function, std::string remark);

  Histories histories() const;
  Snapshot snapshot(const SnapshotKey& key);

 private:
  struct Trace {
    FunctionHistory history{.states = {FunctionState()}};
    std::vector<Listing::Lines> listings{1};
    std::multimap<uint32_t, std::string> remarks;
    uint32_t seen_at = 0;
    bool lowered = false;
  };

  Trace& trace_of(const llvm::Function& function);
  bool update(Trace& trace, const llvm::Function& function, const llvm::MachineFunction* machine);
  void add_event(Trace& trace, uint32_t position) const;

  const llvm::Module& module_;
  CanonicalIr canonical_;
  llvm::StringMap<Trace> traces_;
  uint32_t clock_ = 0;
};

}  // namespace pipediff
