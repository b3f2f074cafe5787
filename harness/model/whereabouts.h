// What a worker is doing. It keeps this in a file that the driver holds, so it outlives any kind of death.
#pragma once

#include <array>

namespace pipediff {

struct Whereabouts {
  struct Pass {
    std::array<char, 64> name{};
    std::array<char, 80> position{};
  } pass;
  double seconds_before_step = 0;  ///< The CPU time that it had used when its last module pass began.
  std::array<char, 3900> function{};
};

}  // namespace pipediff
