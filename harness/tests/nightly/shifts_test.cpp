#include "compare/shifts.h"

#include <gtest/gtest.h>

#include <functional>
#include <random>

namespace pipediff {
namespace {

constexpr ShiftStandard timed{.least = 0.2, .sigmas = 4, .nights = 2};
constexpr ShiftStandard counted{.least = 0.1, .sigmas = 4, .exact = true};
constexpr unsigned seeds = 100;

std::vector<Sample> series(size_t nights, double noise, unsigned seed, const std::function<double(size_t)>& level) {
  std::mt19937 engine(seed);
  std::normal_distribution<double> normal;
  std::vector<Sample> samples(nights);
  for (size_t night = 0; night < nights; ++night) samples[night].value = level(night) + noise * normal(engine);
  return samples;
}

std::vector<size_t> alert_nights(std::span<const Sample> samples, const ShiftStandard& standard) {
  std::vector<size_t> nights;
  for (size_t night = 0; night < samples.size(); ++night)
    for (const LevelShift& shift : find_shifts(samples.first(night + 1), standard))
      if (shift.after > shift.before && is_fresh(shift, samples.first(night + 1), standard)) nights.push_back(night);
  return nights;
}

TEST(Shifts, NoiseWithSpikesSeldomAlerts) {
  size_t alerts = 0;
  for (unsigned seed = 0; seed < seeds; ++seed)
    alerts += alert_nights(series(60, 1, seed, [](size_t night) { return night % 20 == 15 ? 50 : 0; }), timed).size();
  EXPECT_LE(alerts, seeds / 10);  // One in 600 nights.
}

TEST(Shifts, AClearStepAlertsOnceOnItsSecondNight) {
  for (unsigned seed = 0; seed < seeds; ++seed) {
    const size_t planted = 10 + seed % 40;
    const auto samples = series(60, 0.04, seed, [&](size_t night) { return night >= planted ? 7.5 : 7; });
    EXPECT_EQ(alert_nights(samples, timed), std::vector{planted + 1}) << seed;
  }
}

TEST(Shifts, TheRangeOfAFaintStepHoldsItsCommit) {
  unsigned held = 0;
  for (unsigned seed = 0; seed < seeds; ++seed)
    for (const LevelShift& shift :
         find_shifts(series(60, 1, seed, [](size_t night) { return night >= 30 ? 2 : 0; }), timed))
      held += shift.last_before < 30 && shift.first_after >= 30 ? 1 : 0;
  EXPECT_GE(held, seeds * 95 / 100);
}

TEST(Shifts, NightsThatAdmitToNoiseCountForLess) {
  auto samples = series(30, 0.05, 1, [](size_t night) { return night >= 28 ? 1 : 0; });
  EXPECT_EQ(find_shifts(samples, timed).size(), 1);
  samples[28].deviation = samples[29].deviation = 1;
  EXPECT_TRUE(find_shifts(samples, timed).empty());
}

TEST(Shifts, ARevertedRiseIsFoundInALongSeries) {
  const auto shifts =
      find_shifts(series(1000, 0.1, 1, [](size_t night) { return night >= 500 && night < 503 ? 1 : 0; }), timed);
  ASSERT_EQ(shifts.size(), 2);
  EXPECT_EQ(shifts[0].first_after, 500);
  EXPECT_EQ(shifts[1].first_after, 503);
}

TEST(Shifts, DriftBelowEachNightsNoiseIsOneDrift) {
  unsigned right = 0;
  size_t alerts = 0;
  for (unsigned seed = 0; seed < seeds; ++seed) {
    const auto samples = series(80, 0.1, seed, [](size_t night) { return night < 20 ? 0 : 0.02 * (night - 20); });
    const auto shifts = find_shifts(samples, timed);
    right += shifts.size() == 1 && shifts[0].kind == ShiftKind::drift ? 1 : 0;
    alerts += alert_nights(samples, timed).size();
  }
  EXPECT_GE(right, seeds * 95 / 100);
  EXPECT_GE(alerts, seeds);
  EXPECT_LE(alerts, 2 * seeds);
}

TEST(Shifts, AStepOnTopOfADriftAlerts) {
  const auto samples = series(42, 0.05, 1, [](size_t night) { return 0.03 * night + (night >= 40 ? 1 : 0); });
  EXPECT_EQ(alert_nights(samples, timed).back(), 41);
}

TEST(Shifts, EveryStepOfACountIsFoundOnItsOwnNight) {
  for (unsigned seed = 0; seed < seeds; ++seed) {
    std::mt19937 engine(seed);
    std::vector<size_t> rises;
    double level = 0;
    const auto samples = series(50, 0, seed, [&](size_t night) {
      if (night == 0 || engine() % 10 != 0) return level;
      const bool up = engine() % 2 == 0;
      if (up) rises.push_back(night);
      return level += (up ? 0.5 : -0.5) * static_cast<double>(1 + engine() % 5);
    });
    EXPECT_EQ(alert_nights(samples, counted), rises) << seed;
  }
}

}  // namespace
}  // namespace pipediff
