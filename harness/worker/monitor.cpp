#include "worker/monitor.h"

#include <llvm/IR/Function.h>

#include "worker/connection.h"
#include "worker/heap.h"
#include "worker/observe.h"
#include "worker/options.h"
#include "worker/tracer.h"

namespace pipediff {
namespace {

template <size_t Size>
void copy_text(std::array<char, Size>& to, std::string_view text) {
  to[text.copy(to.data(), Size - 1)] = '\0';
}

}  // namespace

void Monitor::begin(const Run& run, const PassList& passes, Tracer* tracer) {
  *this = {};
  tracer_ = tracer;
  verify_each_ = run.verify_each || tool_options().verify_each;
  pass_limit_ = run.pass_limit;
  function_names_.emplace_back();
  analysis_names_.emplace_back();
  passes_.reserve(passes.size());
  for (const PassEntry& pass : passes) add_pass(pass);
  if (run.slice > 0) odometer_.emplace(run.common_passes);
  meter_.emplace(run, [this](int64_t spent) {
    send_reply(Paused{spent, odometer_.value().take_stretch()});
    return std::get<Resume>(receive_request().request).slice;
  });
}

uint32_t Monitor::add_pass(const PassEntry& pass) {
  Whereabouts::Pass& added = passes_.emplace_back();
  copy_text(added.name, pass.name);
  copy_text(added.position, position_label(pass));
  return passes_.size() - 1;
}

Costs Monitor::finish() {
  const Meter& meter = meter_.value();
  Costs costs{.total = meter.total(), .peak_bytes = peak_resident_bytes()};
  for (const auto& [position, amounts] : llvm::enumerate(meter.by_position_and_analysis()))
    for (const auto& [analysis, amount] : llvm::enumerate(amounts))
      if (amount != 0)
        costs.passes.push_back({static_cast<uint32_t>(position), analysis_names_[analysis].str(), amount});
  for (const auto& [function, amount] : llvm::enumerate(meter.by_function()))
    if (function != 0) costs.functions.emplace(function_names_[function], amount);
  for (const auto& [account, start, length] : meter.spans()) {
    const std::string name = account.analysis != 0 ? analysis_names_[account.analysis].str() + " (analysis)"
                                                   : passes_[account.position].position.data();
    costs.spans.push_back({name, function_names_[account.function].str(), start, length});
  }
  return costs;
}

void Monitor::enter(uint32_t position, const llvm::Function* function) {
  uint32_t id = 0;
  if (function == nullptr) {
    whereabouts().seconds_before_step = 1e-9 * static_cast<double>(thread_cpu_nanoseconds());
  } else if (const llvm::StringRef name = function->getName(); name == function_names_[published_function_]) {
    id = published_function_;
  } else {
    const auto [known, added] = function_ids_.try_emplace(name, function_names_.size());
    if (added) function_names_.push_back(known->first());
    id = known->second;
  }
  if (odometer_) odometer_->enter_pass(position, id, function_names_[id]);
  publish({position, 0, id});
  open({position, 0, id});
}

bool Monitor::admits(uint32_t position, const llvm::Function* function) {
  if (bisection_.passes_run == pass_limit_) return false;
  bisection_ = {bisection_.passes_run + 1,
                {passes_[position].name.data(), passes_[position].position.data(),
                 function != nullptr ? function->getName().str() : ""}};
  return true;
}

void Monitor::enter_analysis(llvm::StringRef name) {
  const auto [known, added] = analysis_ids_.try_emplace(name.data(), analysis_names_.size());
  if (added) analysis_names_.push_back(name);
  open({open_.back().position, known->second, open_.back().function});
}

void Monitor::open(Meter::Account account) {
  open_.push_back(account);
  if (odometer_) odometer_->count_event();
  meter_.value().open(account);
}

void Monitor::leave() {
  if (odometer_) odometer_->count_event();
  meter_.value().close();
  const bool was_pass = open_.back().analysis == 0;
  open_.pop_back();
  if (!open_.empty()) {
    if (was_pass) publish(open_.back());
  } else {
    whereabouts() = {};
    published_function_ = 0;
  }
}

void Monitor::publish(Meter::Account account) {
  Whereabouts& shared = whereabouts();
  shared.pass = passes_[account.position];
  if (std::exchange(published_function_, account.function) != account.function)
    copy_text(shared.function, function_names_[account.function]);
}

void Monitor::inspect(uint32_t position, llvm::ArrayRef<const llvm::Function*> functions, Claim claim,
                      MachineCode machine_code) {
  if (tracer_ != nullptr) tracer_->tick();
  for (const llvm::Function* function : functions) {
    const llvm::MachineFunction* machine = machine_code ? machine_code(*function) : nullptr;
    if (verify_each_ && claim != Claim::surely_unchanged && machine == nullptr)
      stop_if_broken(verify(*function), position);
    if (tracer_ != nullptr) tracer_->record(position, *function, machine, claim);
  }
}

void Monitor::inspect(uint32_t position, const llvm::Module& module, Claim claim, MachineCode machine_code) {
  if (verify_each_) stop_if_broken(verify(module), position);
  if (tracer_ == nullptr) return;
  tracer_->record_module(
      position, claim, [&](const llvm::Function& function) { return machine_code ? machine_code(function) : nullptr; });
}

void Monitor::stop_if_broken(std::optional<Broken> broken, uint32_t position) const {
  if (!broken) return;
  broken->pass = passes_[position].name.data();
  broken->position = passes_[position].position.data();
  send_last_reply(*broken);
}

}  // namespace pipediff
