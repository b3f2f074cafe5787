// A walk over a large function waits on memory, since a linked list hides what comes next. The last walk foretells it.
#pragma once

#include <cstddef>
#include <vector>

namespace llvm {
class Value;
}

namespace pipediff {

/// The values in the order in which they were met. Those of an earlier walk may have been freed.
using Walk = std::vector<const llvm::Value*>;

inline void prefetch_ahead(const Walk& walk, size_t index) {
  constexpr size_t distance = 10;
  if (index + distance >= walk.size()) return;
  const auto* value = reinterpret_cast<const char*>(walk[index + distance]);
  __builtin_prefetch(value - 64);  // Operands lie just before their instruction.
  __builtin_prefetch(value);
  __builtin_prefetch(value + 48);
}

/// Notes one step over that of the last walk.
inline void retrace(Walk& walk, size_t index, const llvm::Value& value) {
  prefetch_ahead(walk, index);
  if (index == walk.size()) walk.emplace_back();
  walk[index] = &value;
}

}  // namespace pipediff
