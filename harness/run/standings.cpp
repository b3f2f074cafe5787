#include "run/standings.h"

namespace pipediff {

Standings::Place Standings::advance(Place place, const Stretch& stretch) {
  for (const uint64_t landmark : stretch.landmarks)
    place.landmark = order_of_landmarks_.try_emplace(landmark, order_of_landmarks_.size() + 1).first->second;
  return {place.landmark, stretch.furthest_pass, stretch.events, -++turns_};
}

}  // namespace pipediff
