#include "worker/tracer.h"

#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/DiagnosticInfo.h>

#include "worker/canonical_mir.h"
#include "worker/fingerprint.h"

namespace pipediff {
namespace {

// It enables no pass's remarks by name, because that would make passes do extra analysis.
class RemarkCollector : public llvm::DiagnosticHandler {
 public:
  explicit RemarkCollector(Tracer& tracer) : tracer_(tracer) {}

  bool isAnyRemarkEnabled() const override { return true; }

  bool handleDiagnostics(const llvm::DiagnosticInfo& diagnostic) override {
    const auto* remark = llvm::dyn_cast<llvm::DiagnosticInfoOptimizationBase>(&diagnostic);
    if (remark == nullptr) return false;
    const char* kind = remark->isPassed() ? "passed: " : remark->isMissed() ? "missed: " : "analysis: ";
    tracer_.add_remark(remark->getFunction(), kind + remark->getMsg());
    return true;
  }

 private:
  Tracer& tracer_;
};

}  // namespace

Tracer::Tracer(const llvm::Module& module, Ignored ignored, Phase phase)
    : module_(module), canonical_(ignored), after_link_(phase == Phase::post_link) {
  module.getContext().setDiagnosticHandler(std::make_unique<RemarkCollector>(*this));
  for (const llvm::Function& function : module) {
    if (function.isDeclaration()) continue;
    Trace& trace = trace_of(function);
    update(trace, function, nullptr, Claim::changed);
    trace.history.states.erase(trace.history.states.begin());
    trace.listings.erase(trace.listings.begin());
  }
}

std::string Tracer::key_of(const llvm::Function& function) {
  if (after_link_ && function.hasAvailableExternallyLinkage()) return "imported " + function.getName().str();
  return canonical_.operands().name(function);
}

Tracer::Trace& Tracer::trace_of(const llvm::Function& function) {
  if (function.hasName() && !after_link_) return traces_[without_promotion_suffix(function.getName())];
  if (!function.hasName()) canonical_.operands().forget_mutable();
  return traces_[key_of(function)];
}

bool Tracer::update(Trace& trace, const llvm::Function& function, const llvm::MachineFunction* machine, Claim claim) {
  if (machine != nullptr && machine->empty()) machine = nullptr;
  if (claim == Claim::surely_unchanged || (trace.lowered && machine == nullptr)) return false;
  trace.lowered = machine != nullptr;
  const uint64_t last_fingerprint =
      std::exchange(trace.fingerprint, trace.lowered ? 0 : fingerprint(function, trace.walk));
  if (claim == Claim::unchanged && trace.fingerprint == last_fingerprint) return false;

  canonical_.operands().forget_mutable();
  const auto list = [&](Listing::Lines* lines) {
    return machine != nullptr ? list_machine_function(canonical_, *machine, lines) : canonical_.list(function, lines);
  };
  // Recording the text costs more than the hash alone, but less than a second walk where a change is likely.
  const bool likely = machine == nullptr && trace.fingerprint != last_fingerprint;
  FunctionState state{.digest = list(likely ? &lines_ : nullptr), .signature = trace.history.states.back().signature};
  if (state.digest == trace.history.states.back().digest) return false;
  if (!likely) list(&lines_);
  trace.listings.emplace_back(lines_);
  if (machine == nullptr) {
    state.signature = canonical_.signature();
    for (const llvm::Function* callee : canonical_.references())
      if (!callee->isDeclaration()) state.references.push_back(key_of(*callee));
  }
  trace.history.states.push_back(std::move(state));
  return true;
}

void Tracer::add_event(Trace& trace, uint32_t position) const {
  trace.history.events.push_back({position, clock_, static_cast<uint32_t>(trace.history.states.size() - 1)});
}

void Tracer::record(uint32_t position, const llvm::Function& function, const llvm::MachineFunction* machine,
                    Claim claim) {
  if (function.isDeclaration()) return;
  if (last_function_ != &function) {
    last_function_ = const_cast<llvm::Function*>(&function);
    last_trace_ = &trace_of(function);
  }
  const uint64_t before = last_trace_->fingerprint;
  update(*last_trace_, function, machine, claim);
  add_event(*last_trace_, position);
  last_trace_->history.events.back().idle = claim != Claim::changed && last_trace_->fingerprint == before;
}

void Tracer::record_module(uint32_t position, Claim claim,
                           llvm::function_ref<const llvm::MachineFunction*(const llvm::Function&)> machine_code) {
  tick();
  last_function_ = nullptr;
  for (const llvm::Function& function : module_) {
    if (function.isDeclaration()) continue;
    Trace& trace = trace_of(function);
    trace.seen_at = clock_;
    if (update(trace, function, machine_code(function), claim)) add_event(trace, position);
  }
  for (auto& [name, trace] : traces_) {
    if (trace.seen_at == clock_ || trace.history.states.back().digest == Digest()) continue;
    trace.history.states.emplace_back();
    trace.listings.emplace_back();
    trace.fingerprint = 0;
    add_event(trace, position);
  }
}

void Tracer::add_remark(const llvm::Function& function, std::string remark) {
  // The pass that is running gets the next tick.
  trace_of(function).remarks.emplace(clock_ + 1, std::move(remark));
}

Histories Tracer::histories() const {
  Histories histories;
  for (const auto& [name, trace] : traces_) histories.emplace(name, trace.history);
  return histories;
}

Snapshot Tracer::snapshot(const SnapshotKey& key) {
  const Trace& trace = traces_[key.function];
  Snapshot snapshot{canonical_.listing().text(trace.listings.at(key.state))};
  if (key.clock)
    for (const auto& [clock, remark] : llvm::make_range(trace.remarks.equal_range(*key.clock)))
      snapshot.remarks.push_back(remark);
  return snapshot;
}

}  // namespace pipediff
