// Which side of a timed round is behind.
//
// A side that follows another through the same function finds the caches and the branch predictor primed, and gains
// about 2%. So each must lead as often as it follows. Time cannot tell who is behind, since the slower side would
// always follow; nor can a count of passes, which one loop more on one side puts out of step for good.
#pragma once

#include <unordered_map>

#include "model/protocol.h"

namespace pipediff {

class Standings {
 public:
  /// The least one goes next.
  struct Place {
    size_t landmark = 0;
    uint32_t furthest_pass = 0;
    int64_t events = 0;
    int64_t recency = 0;  ///< Of two sides that are level, the one that has just caught up goes on, and so leads.
    auto operator<=>(const Place&) const = default;
  };

  /// Where a side is after a turn that began at `place`.
  Place advance(Place place, const Stretch& stretch) {
    for (const uint64_t landmark : stretch.landmarks)
      place.landmark = order_of_landmarks_.try_emplace(landmark, order_of_landmarks_.size() + 1).first->second;
    return {place.landmark, stretch.furthest_pass, stretch.events, -++turns_};
  }

 private:
  std::unordered_map<uint64_t, size_t> order_of_landmarks_;  ///< As the first side to get there met them.
  int64_t turns_ = 0;
};

}  // namespace pipediff
