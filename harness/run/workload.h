// Guesses how much work each module is, and splits the work between shards.
#pragma once

#include "run/corpus.h"

namespace pipediff {

/// In bytes of bitcode. It takes only the sizes of files, so that every machine guesses alike and compiles nothing.
int64_t estimated_cost(const CorpusEntry& entry);

/// Deals the modules of one corpus after another to shards: the costliest first, each to the shard that has least.
class Dealer {
 public:
  explicit Dealer(Shard shard) : own_(shard.index - 1), loads_(shard.count) {}

  /// This shard's indices into `costs`, the costliest first. Each is compiled `variants` times.
  std::vector<size_t> deal(const std::vector<int64_t>& costs, size_t variants);

 private:
  size_t own_;
  std::vector<int64_t> loads_;
};

}  // namespace pipediff
