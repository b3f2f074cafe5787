// Plays two sides in turns, as a timed round does, and checks that each leads through half of their common work.
#include "worker/odometer.h"

#include <gtest/gtest.h>

#include <random>
#include <set>

#include "run/standings.h"

namespace pipediff {
namespace {

constexpr uint32_t pass_count = 12;
constexpr uint32_t extra_pass = 3;
constexpr uint32_t loop_pass = 5;

struct Work {
  uint32_t function = 0;
  uint32_t pass = 0;
  double microseconds = 0;
};
using Course = std::vector<Work>;

/// As in real code, a few runs of a pass take longer than a turn.
Course usual_course() {
  std::mt19937 random(1);
  std::lognormal_distribution<double> size(0, 1.3);
  Course course;
  for (uint32_t function = 1; function <= 4000; ++function) {
    const double scale = 50 * size(random);
    for (uint32_t pass = 0; pass < pass_count; ++pass)
      if (pass != extra_pass) course.push_back({function, pass, std::min(scale * size(random), 8000.0)});
  }
  return course;
}

double share_led_by_baseline(const Course& baseline, const Course& candidate) {
  std::vector<bool> is_common(pass_count, true);
  is_common[extra_pass] = false;
  struct Side {
    const Course& course;
    Odometer odometer;
    Standings::Place place;
    size_t next = 0;
    double led = 0;
  };
  std::array sides{Side{baseline, Odometer(is_common)}, Side{candidate, Odometer(is_common)}};
  Standings standings;
  std::set<std::pair<uint32_t, uint32_t>> done;
  std::mt19937 random(2);
  while (true) {
    Side& side = *std::ranges::min_element(sides, {}, &Side::place);
    for (double left = std::uniform_real_distribution(1000.0, 3000.0)(random); left > 0;) {
      if (side.next == side.course.size()) return sides[0].led / (sides[0].led + sides[1].led);
      const Work& work = side.course[side.next++];
      side.odometer.enter_pass(work.pass, work.function, std::to_string(work.function));
      side.odometer.count_event();
      if (work.pass != extra_pass && done.emplace(work.function, work.pass).second) side.led += work.microseconds;
      left -= work.microseconds;
    }
    side.place = standings.advance(side.place, side.odometer.take_stretch());
  }
}

/// The usual course, with what `more` gives before each run of a pass.
Course with(const std::function<std::optional<Work>(const Work&)>& more) {
  Course course;
  for (const Work& work : usual_course()) {
    if (const std::optional<Work> added = more(work)) course.push_back(*added);
    course.push_back(work);
  }
  return course;
}

TEST(TakingTurns, EqualSidesLeadEqually) {
  EXPECT_NEAR(share_led_by_baseline(usual_course(), usual_course()), 0.5, 0.03);
}

TEST(TakingTurns, ASideWithOnePassMoreLeadsAsOften) {
  const Course slower = with([](const Work& work) {
    return work.pass == extra_pass + 1 ? std::optional(Work{work.function, extra_pass, 30}) : std::nullopt;
  });
  EXPECT_NEAR(share_led_by_baseline(usual_course(), slower), 0.5, 0.03);
}

TEST(TakingTurns, MoreLoopsOnOneSideDoNotPutItOutOfStep) {
  const Course longer = with([](const Work& work) {
    return work.pass == loop_pass && work.function % 10 == 1 ? std::optional(Work{work.function, loop_pass, 1})
                                                             : std::nullopt;
  });
  EXPECT_NEAR(share_led_by_baseline(usual_course(), longer), 0.5, 0.03);
}

TEST(TakingTurns, MoreFunctionsOnOneSideDoNotPutItOutOfStep) {
  const Course longer = with([](const Work& work) {
    return work.pass == 0 && work.function % 50 == 1 ? std::optional(Work{100'000 + work.function, 0, 20})
                                                     : std::nullopt;
  });
  EXPECT_NEAR(share_led_by_baseline(longer, usual_course()), 0.5, 0.03);
}

}  // namespace
}  // namespace pipediff
