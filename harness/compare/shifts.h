// Finds steps and drift in a series of numbers. docs/nightly.md explains the method.
#pragma once

#include <span>

#include "model/trend.h"

namespace pipediff {

struct Sample {
  double value = 0;
  double deviation = 0;  ///< What its own measurement says; the series' noise counts where that is larger.
};

struct ShiftStandard {
  double least = 0;    ///< The smallest shift worth telling. It must be above zero.
  double sigmas = 0;   ///< How far beyond the noise a shift must be.
  size_t nights = 1;   ///< How long a level must hold.
  bool exact = false;  ///< A count, which has no spikes.
};

struct LevelShift {
  ShiftKind kind = ShiftKind::step;
  size_t last_before = 0;  ///< It happened somewhere between these two samples.
  size_t first_after = 0;
  size_t begin = 0;  ///< The level before it starts here, and the one after it stops short of `end`.
  size_t end = 0;
  double before = 0;
  double after = 0;
};

/// The standard deviation from one sample to the next, steps and spikes aside; nothing if they are too few.
std::optional<double> noise_of(std::span<const Sample> samples);

/// Oldest first.
std::vector<LevelShift> find_shifts(std::span<const Sample> samples, const ShiftStandard& standard);

/// Whether it took the last sample to show this shift of the series.
bool is_fresh(const LevelShift& shift, std::span<const Sample> samples, const ShiftStandard& standard);

}  // namespace pipediff
