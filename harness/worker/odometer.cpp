#include "worker/odometer.h"

#include <llvm/Support/xxhash.h>

#include "worker/canonical_operands.h"

namespace pipediff {

Odometer::Odometer(const std::vector<bool>& is_common) {
  uint32_t rank = 0;
  for (const bool common : is_common) rank_of_position_.push_back(common ? ++rank : 0);
}

void Odometer::enter_pass(uint32_t position, uint32_t function, llvm::StringRef name) {
  const uint32_t rank = position < rank_of_position_.size() ? rank_of_position_[position] : position + 1;
  if (rank == 0) return;
  if (std::exchange(function_, function) != function) {
    const uint64_t visit = mix(llvm::xxh3_64bits(without_promotion_suffix(name)), rank);
    stretch_.landmarks.push_back(mix(visit, ++visits_[visit]));
  } else if (rank <= stretch_.furthest_pass) {
    return;
  }
  stretch_.furthest_pass = rank;
  stretch_.events = 0;
}

Stretch Odometer::take_stretch() {
  return {std::exchange(stretch_.landmarks, {}), stretch_.furthest_pass, stretch_.events};
}

}  // namespace pipediff
