#include "worker/shortcuts.h"

#include <utility>

namespace pipediff {

Shortcuts::Shortcuts(const Replay& replay) {
  for (const auto& [function, calls] : replay.calls) calls_to_come_[function] = calls;
}

bool Shortcuts::skips_function(llvm::StringRef function) const {
  return only_functions_ && !only_functions_->contains(function);
}

bool Shortcuts::skips_call(uint32_t position, llvm::StringRef function) {
  const auto known = calls_to_come_.find(function);
  if (known == calls_to_come_.end()) return false;
  llvm::ArrayRef<PassEvent>& calls = known->second;
  // Between them are passes over modules and call graphs, and those of a shared prefix.
  calls = calls.drop_until([&](const PassEvent& call) { return call.position == position; });
  if (calls.empty()) return false;
  return std::exchange(calls, calls.drop_front()).front().idle;
}

}  // namespace pipediff
