#include "compare/statistics.h"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>

namespace pipediff {
namespace {

constexpr double interval_error_rate = 0.05;

// Hash tables keyed on addresses make even a count of instructions vary this much: 0.01% at two standard deviations.
constexpr double count_deviation = 0.00005;

double square(double value) { return value * value; }

/// The variance of candidate - ratio * baseline. At the measured ratio, drift that slows both sides cancels out.
double variance_at(const Spread& spread, double ratio) {
  return std::max(0.0,
                  spread.candidate_variance - 2 * ratio * spread.covariance + square(ratio) * spread.baseline_variance);
}

double critical_value(const Spread& spread, double error_rate) {
  constexpr double as_good_as_normal = 1e4;
  const double freedom = spread.residual_variance_spread > 0
                             ? square(spread.residual_variance) / spread.residual_variance_spread
                             : as_good_as_normal;
  return quantile(complement(boost::math::students_t(std::clamp(freedom, 1.0, as_good_as_normal)), error_rate / 2));
}

}  // namespace

Estimate& Estimate::operator+=(const Estimate& other) {
  mean.baseline += other.mean.baseline;
  mean.candidate += other.mean.candidate;
  if (spread && other.spread) {
    spread->baseline_variance += other.spread->baseline_variance;
    spread->candidate_variance += other.spread->candidate_variance;
    spread->covariance += other.spread->covariance;
    spread->residual_variance += other.spread->residual_variance;
    spread->residual_variance_spread += other.spread->residual_variance_spread;
  } else {
    spread.reset();
  }
  return *this;
}

Estimate Estimate::scaled(double factor) const {
  Estimate result{{mean.baseline * factor, mean.candidate * factor}, std::nullopt};
  const double squared = square(factor);
  if (spread)
    result.spread = {spread->baseline_variance * squared, spread->candidate_variance * squared,
                     spread->covariance * squared, spread->residual_variance * squared,
                     spread->residual_variance_spread * square(squared)};
  return result;
}

Estimate estimate_rounds(std::span<const Pair<double>> rounds) {
  const auto count = static_cast<double>(rounds.size());
  Pair<double> mean;
  for (const Pair<double>& round : rounds) {
    mean.baseline += round.baseline / count;
    mean.candidate += round.candidate / count;
  }
  if (rounds.size() < 2) return {mean, std::nullopt};
  Spread spread;
  const double weight = 1 / (count * (count - 1));
  for (const Pair<double>& round : rounds) {
    spread.baseline_variance += weight * square(round.baseline - mean.baseline);
    spread.candidate_variance += weight * square(round.candidate - mean.candidate);
    spread.covariance += weight * (round.baseline - mean.baseline) * (round.candidate - mean.candidate);
  }
  spread.residual_variance =
      variance_at(spread, mean.baseline > 0 && mean.candidate > 0 ? mean.candidate / mean.baseline : 1);
  spread.residual_variance_spread = square(spread.residual_variance) / (count - 1);
  return {mean, spread};
}

Estimate estimate_shared(double amount, std::optional<double> relative_variance) {
  if (!relative_variance) return {{amount, amount}, std::nullopt};
  const double variance = *relative_variance * square(amount);
  return {{amount, amount}, Spread{variance, variance, variance}};
}

Estimate estimate_counted(Pair<double> counts) {
  return {counts, Spread{.candidate_variance = square(count_deviation * counts.candidate)}};
}

double half_width(const Estimate& estimate) {
  if (!estimate.spread || estimate.mean.baseline <= 0) return INFINITY;
  const double ratio = estimate.mean.candidate / estimate.mean.baseline;
  return critical_value(*estimate.spread, interval_error_rate) * std::sqrt(variance_at(*estimate.spread, ratio)) /
         estimate.mean.baseline;
}

void judge(CostRow& row, const Estimate& estimate, const Standard& standard) {
  const auto [baseline, candidate] = estimate.mean;
  row.baseline = baseline;
  row.candidate = candidate;
  row.spread = estimate.spread;
  row.verdict = CostVerdict::inconclusive;
  const double ratio = baseline > 0 ? candidate / baseline : 1;
  if (baseline > 0) row.ratio = ratio;
  if (!estimate.spread) return;

  const Spread& spread = *estimate.spread;
  if (baseline > 0) {
    row.low = std::max(0.0, ratio - half_width(estimate));
    row.high = ratio + half_width(estimate);
  }
  const bool one_sided = baseline == 0 || candidate == 0;
  const double change = candidate - baseline;
  const double error =
      std::sqrt(one_sided ? variance_at(spread, 1) : std::min(variance_at(spread, ratio), variance_at(spread, 1)));
  const double margin = critical_value(spread, interval_error_rate) * error;
  row.change_low = change - margin;
  row.change_high = change + margin;

  // Work that only one side does is no accident of timing, however many rows are tested.
  if (std::abs(change) + margin <= standard.tolerance)
    row.verdict = CostVerdict::same;
  else if (std::abs(change) > standard.tolerance &&
           (one_sided || std::abs(change) > critical_value(spread, standard.false_alarms) * error))
    row.verdict = change > 0 ? CostVerdict::slower : CostVerdict::faster;
}

}  // namespace pipediff
