#include "compare/shifts.h"

#include <algorithm>
#include <cmath>

namespace pipediff {
namespace {

constexpr size_t fewest_to_know_noise = 6;
constexpr size_t fewest_to_doubt_counts = 20;
constexpr size_t shortest_window = 8;
constexpr size_t shortest_drift = 6;
constexpr size_t most_steps_in_a_drift = 16;
constexpr double spike_sigmas = 3;

// In units of squared standard deviations: the cost of one more parameter, and the margin within which two places for
// a step fit alike.
constexpr double parameter_cost = 8;
constexpr double plausible_margin = 10;

double square(double value) { return value * value; }

/// Weighted sums over samples, where t is the index and x the value.
struct Sums {
  double w = 0, x = 0, t = 0, tt = 0, tx = 0;

  double mean() const { return x / w; }
};

/// A model's gain is by how much it lowers the weighted sum of squares, against one level for the whole range.
struct Split {
  size_t at = 0;  ///< The first sample after it; 0 for none.
  double gain = 0;
};

struct Ramp {
  size_t from = 0, to = 0;
  double gain = 0, before = 0, after = 0;
};

class Finder {
 public:
  Finder(std::span<const Sample> samples, const ShiftStandard& standard)
      : least_(standard.least), shortest_(standard.nights), origin_(samples.front().value) {
    const size_t count = samples.size();
    // Noise that is estimated from few samples may be too low.
    threshold_ = square(standard.sigmas * (standard.exact ? 1 : 1 + 3.0 / static_cast<double>(count)));
    // Without noise, the least shift is just beyond doubt.
    const double noise = std::max(standard.exact && count < fewest_to_doubt_counts ? 0 : noise_of(samples).value_or(0),
                                  least_ / (2 * standard.sigmas));
    prefixes_.reserve(count + 1);
    prefixes_.emplace_back();
    for (size_t i = 0; i < count; ++i) {
      const double deviation = std::max(noise, samples[i].deviation);
      const double x =
          (standard.exact ? samples[i].value : without_spike(samples, i, spike_sigmas * deviation)) - origin_;
      const double w = 1 / square(deviation);
      const auto t = static_cast<double>(i);
      const Sums last = prefixes_.back();
      prefixes_.push_back({last.w + w, last.x + w * x, last.t + w * t, last.tt + w * t * t, last.tx + w * t * x});
    }
  }

  std::vector<LevelShift> shifts() && {
    edges_ = {0};
    divide(0, prefixes_.size() - 1);
    edges_.push_back(prefixes_.size() - 1);
    settle();
    std::vector<LevelShift> found;
    for (size_t edge = 1; edge + 1 < edges_.size(); ++edge) {
      std::optional<LevelShift> drift;
      size_t last = last_of_like_steps(edge);
      while (!(drift = drift_over(edge, last)) && last > edge) --last;
      found.push_back(drift ? *drift : step_at(edge));
      edge = last;
    }
    return found;
  }

 private:
  static double without_spike(std::span<const Sample> samples, size_t i, double reach) {
    const double left = samples[i > 0 ? i - 1 : i + 2].value;
    const double right = samples[i + 1 < samples.size() ? i + 1 : i - 2].value;
    const double tame = std::clamp(samples[i].value, std::min(left, right), std::max(left, right));
    return std::abs(samples[i].value - tame) > reach ? tame : samples[i].value;
  }

  Sums over(size_t begin, size_t end) const {
    const Sums& low = prefixes_[begin];
    const Sums& high = prefixes_[end];
    return {high.w - low.w, high.x - low.x, high.t - low.t, high.tt - low.tt, high.tx - low.tx};
  }

  double rise(size_t begin, size_t at, size_t end) const { return over(at, end).mean() - over(begin, at).mean(); }

  double gain(size_t begin, size_t at, size_t end) const {
    const Sums left = over(begin, at);
    const Sums right = over(at, end);
    return square(right.x * left.w - left.x * right.w) / (left.w * right.w * (left.w + right.w));
  }

  /// The best place for one step, if a step there is large enough and beyond doubt.
  Split best_split(size_t begin, size_t end) const {
    Split best{0, threshold_};
    for (size_t at = begin + shortest_; at + shortest_ <= end; ++at)
      if (const double here = gain(begin, at, end); here > best.gain && std::abs(rise(begin, at, end)) >= least_)
        best = {at, here};
    return best;
  }

  /// A rise that was soon reverted drowns in a long range, so ever shorter windows are tried too.
  void divide(size_t begin, size_t end) {
    Split best = best_split(begin, end);
    for (size_t width = (end - begin) / 3; best.at == 0 && width >= shortest_window / 3; width /= 3) {
      const size_t stride = std::max(width, shortest_window) / 2;
      for (size_t start = begin; start + stride < end; start += stride)
        if (const Split split = best_split(start, std::min(end, start + 2 * stride)); split.gain > best.gain)
          best = split;
    }
    if (best.at == 0) return;
    divide(begin, best.at);
    edges_.push_back(best.at);
    divide(best.at, end);
  }

  /// Moves each step to the best place between its neighbours, and drops it if there is none.
  void settle() {
    for (size_t count = 0; count != edges_.size();) {
      count = edges_.size();
      for (size_t edge = 1; edge + 1 < edges_.size();) {
        if (const Split split = best_split(edges_[edge - 1], edges_[edge + 1]); split.at != 0)
          edges_[edge++] = split.at;
        else
          edges_.erase(edges_.begin() + static_cast<ptrdiff_t>(edge));
      }
    }
  }

  size_t last_of_like_steps(size_t first) const {
    const auto rises = [&](size_t edge) { return rise(edges_[edge - 1], edges_[edge], edges_[edge + 1]) > 0; };
    size_t last = first;
    while (last + 2 < edges_.size() && last - first < most_steps_in_a_drift && rises(last + 1) == rises(first)) ++last;
    return last;
  }

  LevelShift step_at(size_t edge) const {
    const size_t begin = edges_[edge - 1];
    const size_t at = edges_[edge];
    const size_t end = edges_[edge + 1];
    LevelShift step{
        ShiftKind::step, at - 1, at, begin, end, origin_ + over(begin, at).mean(), origin_ + over(at, end).mean()};
    for (size_t other = begin + 1; other < end; ++other) {
      if (gain(begin, other, end) < gain(begin, at, end) - plausible_margin) continue;
      step.last_before = std::min(step.last_before, other - 1);
      step.first_after = std::max(step.first_after, other);
    }
    return step;
  }

  /// Level until `from`, a straight line until `to`, then level again.
  Ramp ramp(size_t begin, size_t from, size_t to, size_t end) const {
    const Sums all = over(begin, end);
    const Sums slope = over(from, to);
    const Sums top = over(to, end);
    const auto start = static_cast<double>(from);
    const auto length = static_cast<double>(to - from);
    const double r = (slope.t - start * slope.w) / length + top.w;
    const double rr =
        (slope.tt - 2 * start * slope.t + square(start) * slope.w) / square(length) + top.w - r * r / all.w;
    const double rx = (slope.tx - start * slope.x) / length + top.x - r * all.mean();
    const double before = origin_ + all.mean() - rx / rr * r / all.w;
    return {from, to, rx * rx / rr, before, before + rx / rr};
  }

  /// Searches a coarse grid, then closes in.
  Ramp best_ramp(size_t begin, size_t end) const {
    constexpr size_t grid = 12;
    Ramp best;
    const auto consider = [&](size_t from, size_t to) {
      if (from < begin || from >= end || to >= end || to < from + shortest_drift) return false;
      const Ramp other = ramp(begin, from, to, end);
      if (other.gain <= best.gain) return false;
      best = other;
      return true;
    };
    const size_t span = end - 1 - begin;
    for (size_t i = 0; i < grid; ++i)
      for (size_t j = i + 1; j <= grid; ++j) consider(begin + span * i / grid, begin + span * j / grid);
    for (size_t stride = span / grid + 1; stride > 0 && best.gain > 0;)
      if (!consider(best.from - stride, best.to) && !consider(best.from + stride, best.to) &&
          !consider(best.from, best.to - stride) && !consider(best.from, best.to + stride))
        stride /= 2;
    return best;
  }

  /// One drift in place of these steps, if it explains the samples better.
  std::optional<LevelShift> drift_over(size_t first, size_t last) const {
    const size_t begin = edges_[first - 1];
    const size_t end = edges_[last + 1];
    double steps_gain = 0;
    for (size_t edge = first; edge <= last; ++edge)
      steps_gain += gain(begin, edges_[edge], edges_[edge + 1]) - parameter_cost;
    const Ramp best = best_ramp(begin, end);
    if (best.gain - (first == last ? 2 : 1) * parameter_cost <= steps_gain) return std::nullopt;
    return LevelShift{ShiftKind::drift, best.from, best.to, begin, end, best.before, best.after};
  }

  double least_;
  size_t shortest_;
  double origin_;
  double threshold_ = 0;
  std::vector<Sums> prefixes_;
  std::vector<size_t> edges_;  ///< Where each level starts, and at last the number of samples.
};

}  // namespace

std::optional<double> noise_of(std::span<const Sample> samples) {
  constexpr double median_of_normal = 0.6745;
  constexpr double outlier_sigmas = 3.5;
  if (samples.size() < fewest_to_know_noise) return std::nullopt;
  std::vector<double> moves;
  moves.reserve(samples.size());
  for (size_t i = 1; i < samples.size(); ++i) moves.push_back(std::abs(samples[i].value - samples[i - 1].value));
  const auto middle = moves.begin() + std::ssize(moves) / 2;
  std::ranges::nth_element(moves, middle);
  std::erase_if(moves, [limit = outlier_sigmas * *middle / median_of_normal](double move) { return move > limit; });
  double squares = 0;
  for (const double move : moves) squares += square(move);
  return std::sqrt(squares / static_cast<double>(2 * moves.size()));
}

std::vector<LevelShift> find_shifts(std::span<const Sample> samples, const ShiftStandard& standard) {
  if (samples.size() < (standard.exact ? 2 : fewest_to_know_noise)) return {};
  const auto [lowest, highest] = std::ranges::minmax(samples, {}, &Sample::value);
  if (highest.value - lowest.value < standard.least) return {};
  return Finder(samples, standard).shifts();
}

bool is_fresh(const LevelShift& shift, std::span<const Sample> samples, const ShiftStandard& standard) {
  // A shift at the edge of doubt comes and goes, and is told only the first time.
  constexpr size_t nights_recalled = 10;
  constexpr size_t oldest_news = 30;
  if (shift.first_after + oldest_news < samples.size()) return false;
  const double size = shift.after - shift.before;
  const auto is_the_same = [&](const LevelShift& earlier) {
    return (earlier.after - earlier.before) * size > 0 && earlier.last_before < shift.first_after &&
           shift.last_before < earlier.first_after &&
           // A step on top of a drift is news of its own.
           (earlier.kind == ShiftKind::step || (shift.after - earlier.after) / size < 0.5);
  };
  for (size_t back = 1; back <= nights_recalled && shift.last_before + back + 1 < samples.size(); ++back)
    if (std::ranges::any_of(find_shifts(samples.first(samples.size() - back), standard), is_the_same)) return false;
  return true;
}

}  // namespace pipediff
