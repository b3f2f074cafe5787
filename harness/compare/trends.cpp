#include "compare/trends.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "compare/metrics.h"
#include "compare/shifts.h"
#include "model/protocol.h"
#include "model/settings.h"

namespace pipediff {
namespace {

constexpr double deviations_in_interval = 2;

// A track has a few totals and hundreds of passes, and each is another chance of a false alert.
constexpr double total_sigmas = 4;
constexpr double pass_sigmas = 6;
constexpr size_t total_nights = 2;
constexpr size_t pass_nights = 3;

constexpr double least_count_percent = 0.1;
constexpr double least_time_percent = 0.2;
constexpr double least_memory_percent = 5;

bool is_timed(const SeriesKey& key) { return key.counter == name_of(Counter::cpu_time); }
bool is_memory(const SeriesKey& key) { return key.metric == name_of(Metric::memory); }
bool is_exact(const SeriesKey& key) { return !is_timed(key) && !is_memory(key); }

std::string unit_of(const SeriesKey& key, TrendOf of) {
  if (of == TrendOf::overhead) return "percent";
  if (!key.counter.empty()) return is_timed(key) ? "seconds" : "instructions";
  return is_memory(key) || key.metric.ends_with("bytes") ? "bytes" : "count";
}

/// A machine can be kind to one side for some nights.
bool ends_a_dip(const LevelShift& fall, const LevelShift& rise) {
  constexpr size_t longest_dip = 7;
  constexpr double overshoot = 1.5;
  return rise.after > rise.before && rise.last_before < fall.first_after + longest_dip &&
         rise.after - rise.before < overshoot * (fall.before - fall.after);
}

/// A total and its main pass may show one shift on different nights. Only the first of those alerts.
void alert_once(Trend& total, std::span<Trend> passes) {
  for (Shift& whole : total.shifts) {
    const auto pass = std::ranges::find(passes, whole.pass, &Trend::pass);
    if (pass == passes.end() || whole.after < whole.before) continue;
    for (Shift& part : pass->shifts)
      if (part.kind == whole.kind && part.after > part.before && !part.excuse && !whole.excuse &&
          part.from_started < whole.to_started && whole.from_started < part.to_started)
        part.alert = whole.alert = part.alert && whole.alert;
  }
}

/// Instructions show a rise on its first night, and time only later. Unless time rose by far more, that is no news.
void leave_alerts_to_counts(const Track& track, std::vector<Trend>& trends) {
  constexpr ptrdiff_t slack_nights = 2;
  constexpr double most_time_for_count = 3;
  const auto index = [&](const std::string& started) {
    return std::ranges::lower_bound(track.nights, started, {}, &Night::started) - track.nights.begin();
  };
  const auto is_timed_trend = [](const Trend& trend) { return is_timed({.counter = trend.counter}); };
  for (const Trend& counted : trends) {
    if (counted.counter.empty() || is_timed_trend(counted) || counted.pass || counted.of != TrendOf::overhead) continue;
    for (const Shift& known : counted.shifts)
      for (Trend& timed : trends | std::views::filter(is_timed_trend))
        for (Shift& shift : timed.shifts)
          if (!known.excuse && shift.after - shift.before < most_time_for_count * (known.after - known.before) &&
              index(shift.from_started) < index(known.to_started) + slack_nights &&
              index(known.from_started) < index(shift.to_started) + slack_nights)
            shift.alert = false;
  }
}

/// A series on each night of its total. A pass that did not run cost nothing.
class View {
 public:
  View(const Series& series, const Series& total, TrendOf of) : key(series.key), of(of) {
    readings.reserve(total.readings.size());
    samples.reserve(total.readings.size());
    auto next = series.readings.begin();
    for (const Reading& whole : total.readings) {
      while (next != series.readings.end() && next->night < whole.night) ++next;
      const bool ran = next != series.readings.end() && next->night == whole.night;
      const auto& [night, value, error] = readings.emplace_back(ran ? *next : Reading{whole.night});
      // A count of nothing, as of spills, stands in for one.
      const double percent = 100 / (whole.value.baseline > 0 ? whole.value.baseline : 1);
      if (of == TrendOf::overhead)
        samples.push_back({(value.candidate - value.baseline) * percent, error * percent / deviations_in_interval});
      else
        samples.push_back({of == TrendOf::baseline ? value.baseline : value.candidate});
    }
  }

  /// The means of a figure on the level before the shift and on that after it.
  template <class Figure>
  static Pair<double> levels(const LevelShift& shift, Figure figure) {
    const auto mean = [&](size_t begin, size_t end) {
      double sum = 0;
      for (size_t i = begin; i < end; ++i) sum += figure(i);
      return sum / static_cast<double>(end - begin);
    };
    return {mean(shift.begin, shift.last_before + 1), mean(shift.first_after, shift.end)};
  }

  double rise(const LevelShift& shift) const {
    const auto [before, after] = levels(shift, [&](size_t i) { return samples[i].value; });
    return after - before;
  }

  /// The growth from baseline to candidate, in percent, halfway through the shift.
  std::optional<double> halfway_percent(const LevelShift& shift) const {
    const Pair<double> baseline = levels(shift, [&](size_t i) { return readings[i].value.baseline; });
    const Pair<double> candidate = levels(shift, [&](size_t i) { return readings[i].value.candidate; });
    if (of != TrendOf::overhead || baseline.baseline <= 0 || baseline.candidate <= 0) return std::nullopt;
    return 50 * (candidate.baseline / baseline.baseline + candidate.candidate / baseline.candidate) - 100;
  }

  SeriesKey key;
  TrendOf of;
  std::vector<Reading> readings;
  std::vector<Sample> samples;
};

/// A total and its passes.
class Family {
 public:
  Family(const Track& track, const Series& total, TrendOf of, const TrendQuery& query) : track_(track), query_(query) {
    views_.emplace_back(total, total, of);
    for (const Series& series : track.series)
      if (series.key.metric == total.key.metric && series.key.counter == total.key.counter && !series.key.pass.empty())
        views_.emplace_back(series, total, of);
    least_ = query.least_percent.value_or(is_timed(total.key)    ? least_time_percent
                                          : is_memory(total.key) ? least_memory_percent
                                                                 : least_count_percent);
    if (const auto [baseline, candidate] = total.readings.back().value; of != TrendOf::overhead)
      least_ *= (baseline + candidate > 0 ? std::max(baseline, candidate) : 1) / 100;
  }

  void add_trends(std::vector<Trend>& trends, bool only_shifted) const {
    const size_t first = trends.size();
    for (const View& view : views_) {
      const bool is_total = view.key.pass.empty();
      if (!query_.pass.empty() && view.key.pass != query_.pass) continue;
      const bool exact = is_exact(view.key);
      const size_t nights = is_total ? total_nights : pass_nights;
      const ShiftStandard standard{least_, is_total ? total_sigmas : pass_sigmas, exact ? 1 : nights, exact};
      const std::vector<LevelShift> shifts = find_shifts(view.samples, standard);
      if (shifts.empty() && (only_shifted || view.key.pass != query_.pass)) continue;
      Trend& trend = trends.emplace_back(trend_of(view));
      for (size_t i = 0; i < shifts.size(); ++i)
        trend.shifts.push_back(
            shift_of(view, shifts[i], standard, !exact && i > 0 && ends_a_dip(shifts[i - 1], shifts[i])));
    }
    if (trends.size() > first && !trends[first].pass) alert_once(trends[first], std::span(trends).subspan(first + 1));
  }

 private:
  const Night& night(size_t sample) const { return track_.nights[views_[0].readings[sample].night]; }

  Trend trend_of(const View& view) const {
    Trend trend{.machine = track_.machine,
                .comparison = track_.comparison,
                .metric = view.key.metric,
                .counter = view.key.counter,
                .of = view.of,
                .unit = unit_of(view.key, view.of),
                .noise = noise_of(view.samples),
                .nights = std::ssize(view.samples)};
    if (!view.key.pass.empty()) trend.pass = view.key.pass;
    for (size_t i = view.samples.size() - std::min(view.samples.size(), query_.points); i < view.samples.size(); ++i) {
      const auto [value, deviation] = view.samples[i];
      TrendPoint& point = trend.points.emplace_back(night(i).commit, night(i).started, value);
      if (deviation > 0) point.error = deviations_in_interval * deviation;
    }
    return trend;
  }

  Shift shift_of(const View& view, const LevelShift& found, const ShiftStandard& standard, bool after_dip) const {
    Shift shift{.kind = found.kind,
                .from_commit = night(found.last_before).commit,
                .to_commit = night(found.first_after).commit,
                .from_started = night(found.last_before).started,
                .to_started = night(found.first_after).started,
                .before = found.before,
                .after = found.after,
                .halfway_percent = view.halfway_percent(found)};
    if (after_dip) shift.excuse = "it only undoes a brief fall";
    if (found.kind == ShiftKind::step && setup_changed(found)) shift.excuse = "the corpus or the variants changed";
    if (view.key.pass.empty()) shift.pass = main_pass(found);
    shift.alert = found.after > found.before && !shift.excuse &&
                  night(view.samples.size() - 1).started == track_.nights.back().started &&
                  is_fresh(found, view.samples, standard);
    return shift;
  }

  /// A corpus that changes night after night, as one does whose clang is rebuilt, excuses nothing.
  bool setup_changed(const LevelShift& shift) const {
    const auto changes_at = [&](size_t i) { return night(i).setup != night(i - 1).setup; };
    for (size_t i = shift.last_before + 1; i <= shift.first_after; ++i)
      if (changes_at(i) && !(i > 2 && changes_at(i - 1) && changes_at(i - 2))) return true;
    return false;
  }

  std::optional<std::string> main_pass(const LevelShift& shift) const {
    const double whole = views_[0].rise(shift);
    std::optional<std::string> pass;
    double largest_share = 0.5;
    for (size_t i = 1; i < views_.size(); ++i) {
      if (const double share = views_[i].rise(shift) / whole; share > largest_share) {
        largest_share = share;
        pass = views_[i].key.pass;
      }
    }
    return pass;
  }

  const Track& track_;
  const TrendQuery& query_;
  std::vector<View> views_;  ///< The total comes first.
  double least_ = 0;
};

}  // namespace

std::vector<Series> series_of(const Comparison& comparison) {
  std::map<SeriesKey, Reading> readings;
  for (const auto& [metric, value] : metric_values(comparison.counts, comparison.peak_memory_bytes))
    readings[{name_of(metric)}].value = value;
  if (const auto& time = comparison.time) {
    // A pass and an analysis may share a name.
    const auto add_cost = [&](const std::string& pass, const CostRow& row) {
      Reading& reading = readings[{name_of(Metric::time), time->counter, pass}];
      reading.value = {reading.value.baseline + row.baseline, reading.value.candidate + row.candidate};
      reading.error = std::hypot(reading.error, (row.change_high.value_or(0) - row.change_low.value_or(0)) / 2);
    };
    add_cost("", time->total);
    for (const CostRow& row : time->passes)
      if (!row.name.empty()) add_cost(row.name, row);
  }
  std::vector<Series> series;
  series.reserve(readings.size());
  for (const auto& [key, reading] : readings) series.push_back({key, {reading}});
  return series;
}

std::vector<Trend> trends_of(const Track& track, const TrendQuery& query) {
  std::vector<Trend> trends;
  for (const std::string& metric : enum_names<Metric>()) {
    for (const Series& total : track.series) {
      if (total.key.metric != metric || !total.key.pass.empty() || (!query.metric.empty() && query.metric != metric))
        continue;
      Family(track, total, query.of.value_or(TrendOf::overhead), query).add_trends(trends, false);
      // What grows on both sides leaves the overhead as it was. A side's time moves with the machine's load.
      if (!query.of && is_exact(total.key)) Family(track, total, TrendOf::baseline, query).add_trends(trends, true);
    }
  }
  leave_alerts_to_counts(track, trends);
  return trends;
}

}  // namespace pipediff
