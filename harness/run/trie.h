// Variants whose pipelines start alike share those steps.
#pragma once

#include <cstdint>
#include <vector>

namespace pipediff {

/// Steps that some variants have in common. Without branches, they are the last steps of all of them.
struct Segment {
  std::vector<uint32_t> variants;
  uint32_t first_step = 0;
  uint32_t end_step = 0;
  std::vector<Segment> branches;
};

struct StepKeys {
  std::vector<uint64_t> steps;
  uint64_t ending = 0;  ///< For what follows the steps, such as code generation.
};

Segment build_trie(const std::vector<StepKeys>& variants);

}  // namespace pipediff
