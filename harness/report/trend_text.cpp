#include "report/trend_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>

#include "model/protocol.h"
#include "report/text.h"

namespace pipediff {
namespace {

constexpr size_t shown_shifts = 12;

bool is_timed(const Trend& trend) { return trend.counter == name_of(Counter::cpu_time); }

std::string value_text(double value, const Trend& trend) {
  return trend.unit == "percent" ? fmt::format("{:+.2f}%", value) : cost_text(value, trend.unit);
}

/// "time in licm", "instructions (valgrind) of the baseline"
std::string subject_of(const Trend& trend) {
  return fmt::format(
      "{}{}{}", trend.counter.empty() || is_timed(trend) ? trend.metric : "instructions (" + trend.counter + ")",
      trend.pass ? " in " + *trend.pass : "", trend.of == TrendOf::overhead ? "" : " of the " + name_of(trend.of));
}

std::string commit_text(const std::string& commit, const std::string& started) {
  constexpr size_t hash_length = 12;
  const bool is_hash = commit.find_first_not_of("0123456789abcdef") == std::string::npos;
  return fmt::format("{} ({})", is_hash ? commit.substr(0, hash_length) : commit, started.substr(0, started.find('T')));
}

std::string message_of(const Shift& shift, const Trend& trend) {
  const bool is_overhead = trend.of == TrendOf::overhead;
  return fmt::format(
      "{}: a {} of {}, {}from {} to {}, between {} and {}{}{}", subject_of(trend), name_of(shift.kind),
      is_overhead ? value_text(shift.after - shift.before, trend) : growth_text(shift.before, shift.after),
      is_overhead ? "the candidate's overhead going " : "", value_text(shift.before, trend),
      value_text(shift.after, trend), commit_text(shift.from_commit, shift.from_started),
      commit_text(shift.to_commit, shift.to_started), shift.pass ? ", mostly in " + *shift.pass : "",
      shift.excuse ? "; " + *shift.excuse : "");
}

/// Bisects with a budget halfway up the step. Where no budget can tell the two levels apart, it only measures again.
std::string reproducer_of(const Shift& shift, const Trend& trend, const std::string& command) {
  std::vector<std::string> options;
  if (is_timed(trend))
    options.push_back(fmt::format("--resolve={:.2g}", std::clamp((shift.after - shift.before) / 4, 0.05, 1.0)));
  else if (!trend.counter.empty())
    options.emplace_back("--measure=instructions");
  else if (trend.metric != "memory")
    options.emplace_back("--measure=none");
  if (trend.metric != "time" || trend.pass) options.emplace_back("--budget=time=none");
  if (shift.halfway_percent.value_or(-1) < 0 || shift.from_commit == shift.to_commit)
    return command + " " + shell_command(options);
  options.push_back(fmt::format("--budget={}{}={:.3f}%", trend.metric, trend.pass ? "/pass/" + *trend.pass : "",
                                *shift.halfway_percent));
  return fmt::format("{} && git bisect run {} {} --bisect",
                     shell_command({"git", "bisect", "start", shift.to_commit, shift.from_commit}), command,
                     shell_command(options));
}

std::string sparkline(const std::vector<TrendPoint>& all) {
  constexpr size_t width = 40;
  static constexpr std::array bars{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const auto points = all | std::views::drop(all.size() - std::min(all.size(), width));
  const auto [lowest, highest] = std::ranges::minmax(points | std::views::transform(&TrendPoint::value));
  std::string line;
  for (const TrendPoint& point : points)
    line += bars.at(highest > lowest ? std::lround((point.value - lowest) / (highest - lowest) * 7) : 0);
  return line;
}

std::string shift_text(const Shift& shift, const Screen& screen) {
  const bool rises = shift.after > shift.before;
  const Colour colour = shift.alert    ? Colour::red
                        : shift.excuse ? Colour::faint
                        : rises        ? Colour::yellow
                                       : Colour::green;
  return fmt::format("  {}\n{}",
                     screen.paint((shift.alert ? "✗ "
                                   : rises     ? "↑ "
                                               : "↓ ") +
                                      printable(shift.message),
                                  colour),
                     shift.reproducer ? "    " + screen.paint(printable(*shift.reproducer), Colour::faint) + "\n" : "");
}

template <class Section>
std::string by_track(const std::vector<Trend>& trends, const Screen& screen, Section section) {
  std::string text;
  for (auto first = trends.begin(); first != trends.end();) {
    const auto end = std::find_if(first, trends.end(), [&](const Trend& trend) {
      return trend.machine != first->machine || trend.comparison != first->comparison;
    });
    if (const std::string body = section(std::span(first, end)); !body.empty())
      text += fmt::format("{}{} on {}\n{}", text.empty() ? "" : "\n",
                          screen.paint(printable(first->comparison), Colour::bold), printable(first->machine), body);
    first = end;
  }
  return text;
}

}  // namespace

void describe_shifts(Trend& trend, const std::string& command) {
  for (Shift& shift : trend.shifts) {
    shift.message = message_of(shift, trend);
    if (shift.after > shift.before && !shift.excuse) shift.reproducer = reproducer_of(shift, trend, command);
  }
}

std::string trends_text(const std::vector<Trend>& trends, const Screen& screen) {
  return by_track(trends, screen, [&](std::span<const Trend> track) {
    std::vector<Row> rows{{{""}, {"nights", Colour::faint}, {"latest", Colour::faint}, {"noise", Colour::faint}}};
    std::vector<const Shift*> shifts;
    for (const Trend& trend : track) {
      rows.push_back(
          {{subject_of(trend)},
           {grouped(trend.nights)},
           {value_text(trend.points.back().value, trend)},
           {trend.noise ? "±" + value_text(*trend.noise, trend).substr(trend.unit == "percent" ? 1 : 0) : ""},
           {sparkline(trend.points), Colour::cyan}});
      for (const Shift& shift : trend.shifts) shifts.push_back(&shift);
    }
    std::ranges::stable_sort(shifts, std::greater(),
                             [](const Shift* shift) { return std::tie(shift->alert, shift->to_started); });
    std::string text = table_text(rows, "nrrrl", screen);
    for (const Shift* shift : shifts | std::views::take(shown_shifts)) text += shift_text(*shift, screen);
    if (shifts.size() > shown_shifts)
      text += fmt::format("  and {} earlier; --json has them all\n", shifts.size() - shown_shifts);
    if (!std::ranges::all_of(track, [](const Trend& trend) { return trend.noise.has_value(); }))
      return text + "  There are too few nights to judge times and memory.\n";
    return shifts.empty() ? text + "  No step and no drift.\n" : text;
  });
}

std::string alerts_text(const std::vector<Trend>& trends, const Screen& screen) {
  return by_track(trends, screen, [&](std::span<const Trend> track) {
    std::string text;
    for (const Trend& trend : track)
      for (const Shift& shift : trend.shifts)
        if (shift.alert) text += shift_text(shift, screen);
    return text;
  });
}

}  // namespace pipediff
