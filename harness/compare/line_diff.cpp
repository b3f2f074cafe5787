#include "compare/line_diff.h"

#include <git2.h>

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "model/error.h"

namespace pipediff {
namespace {

// libgit2 takes quadratic time on repetitive lines, so it is given pieces of no more lines than this.
constexpr size_t largest_piece = 2000;
constexpr size_t usual_piece = 400;

// Long runs of equal lines are the surest sign that two places correspond. Shorter ones divide what is left.
constexpr auto run_lengths = std::to_array<size_t>({16, 4, 1});

constexpr size_t context_lines = 3;

class Text {
 public:
  explicit Text(std::string_view text) : text_(text) {
    for (size_t end = 0; end < text.size();)
      starts_.push_back(end = std::min(text.find('\n', end), text.size() - 1) + 1);
  }

  size_t size() const { return starts_.size() - 1; }

  std::string_view lines(size_t first, size_t count) const {
    return text_.substr(starts_[first], starts_[first + count] - starts_[first]);
  }

 private:
  std::string_view text_;
  std::vector<size_t> starts_{0};
};

struct Point {
  size_t old_line = 0, new_line = 0;
};

Hunk between(Point start, Point end) {
  return {start.old_line, end.old_line - start.old_line, start.new_line, end.new_line - start.new_line};
}

Point start_of(const Hunk& hunk) { return {hunk.old_start, hunk.new_start}; }
Point end_of(const Hunk& hunk) { return {hunk.old_start + hunk.old_count, hunk.new_start + hunk.new_count}; }
size_t size_of(const Hunk& hunk) { return hunk.old_count + hunk.new_count; }

/// The hash and the first line of each run of `length` lines that occurs only once in a range, by hash.
std::vector<std::pair<size_t, size_t>> unique_runs(const Text& text, size_t first, size_t count, size_t length) {
  std::vector<std::pair<size_t, size_t>> runs, unique;
  for (size_t line = first; line + length <= first + count; ++line)
    runs.emplace_back(std::hash<std::string_view>()(text.lines(line, length)), line);
  std::ranges::sort(runs);
  for (size_t i = 0; i < runs.size(); ++i)
    if ((i == 0 || runs[i - 1].first != runs[i].first) && (i + 1 == runs.size() || runs[i + 1].first != runs[i].first))
      unique.push_back(runs[i]);
  return unique;
}

/// The most points that rise on both sides.
std::vector<Point> longest_chain(std::vector<Point> points) {
  std::ranges::sort(points, {}, &Point::old_line);
  std::vector<size_t> ends, before(points.size(), SIZE_MAX);
  for (size_t i = 0; i < points.size(); ++i) {
    const auto end =
        std::ranges::lower_bound(ends, points[i].new_line, {}, [&](size_t at) { return points[at].new_line; });
    if (end != ends.begin()) before[i] = end[-1];
    (end == ends.end() ? ends.emplace_back() : *end) = i;
  }
  std::vector<Point> chain;
  for (size_t i = ends.empty() ? SIZE_MAX : ends.back(); i != SIZE_MAX; i = before[i]) chain.push_back(points[i]);
  std::ranges::reverse(chain);
  return chain;
}

struct Differ {
  Differ(std::string_view old_text, std::string_view new_text) : before(old_text), after(new_text) {
    divide({0, before.size(), 0, after.size()}, run_lengths);
  }

  Text before, after;
  std::vector<Hunk> hunks;

 private:
  void divide(Hunk range, std::span<const size_t> lengths) {
    if (size_of(range) > largest_piece) range = without_equal_ends(range);
    if (range.old_count == 0 || range.new_count == 0) return add(range);
    if (size_of(range) <= largest_piece) return diff(range);
    std::vector<Point> cuts = lengths.empty() ? even_cuts(range) : longest_chain(shared_runs(range, lengths[0]));
    cuts.push_back(end_of(range));
    Point start = start_of(range);
    for (size_t i = 0; i < cuts.size(); ++i) {
      if (i + 1 < cuts.size() && size_of(between(start, cuts[i + 1])) < usual_piece) continue;
      divide(between(std::exchange(start, cuts[i]), cuts[i]), lengths.subspan(lengths.empty() ? 0 : 1));
    }
  }

  Hunk without_equal_ends(const Hunk& range) const {
    Point start = start_of(range);
    Point end = end_of(range);
    const auto agree = [&](size_t old_line, size_t new_line) {
      return start.old_line < end.old_line && start.new_line < end.new_line &&
             before.lines(old_line, 1) == after.lines(new_line, 1);
    };
    while (agree(start.old_line, start.new_line)) start = {start.old_line + 1, start.new_line + 1};
    while (agree(end.old_line - 1, end.new_line - 1)) end = {end.old_line - 1, end.new_line - 1};
    return between(start, end);
  }

  std::vector<Point> shared_runs(const Hunk& range, size_t length) const {
    const auto new_runs = unique_runs(after, range.new_start, range.new_count, length);
    std::vector<Point> points;
    auto twin = new_runs.begin();
    for (const auto& [hash, line] : unique_runs(before, range.old_start, range.old_count, length)) {
      while (twin != new_runs.end() && twin->first < hash) ++twin;
      if (twin != new_runs.end() && twin->first == hash) points.push_back({line, twin->second});
    }
    return points;
  }

  static std::vector<Point> even_cuts(const Hunk& range) {
    const size_t pieces = size_of(range) / usual_piece;
    std::vector<Point> cuts;
    for (size_t i = 1; i < pieces; ++i)
      cuts.push_back({range.old_start + range.old_count * i / pieces, range.new_start + range.new_count * i / pieces});
    return cuts;
  }

  void diff(const Hunk& range) {
    [[maybe_unused]] static const int initialised = git_libgit2_init();
    git_diff_options options;
    git_diff_options_init(&options, GIT_DIFF_OPTIONS_VERSION);
    options.flags = GIT_DIFF_PATIENCE | GIT_DIFF_FORCE_TEXT;
    options.context_lines = 0;
    const auto note = [](const git_diff_delta*, const git_diff_hunk* hunk, void* list) {
      static_cast<std::vector<git_diff_hunk>*>(list)->push_back(*hunk);
      return 0;
    };
    const std::string_view old_text = before.lines(range.old_start, range.old_count);
    const std::string_view new_text = after.lines(range.new_start, range.new_count);
    std::vector<git_diff_hunk> found;
    if (git_diff_buffers(old_text.data(), old_text.size(), nullptr, new_text.data(), new_text.size(), nullptr, &options,
                         nullptr, nullptr, note, nullptr, &found) != 0)
      throw Error("cannot diff two listings: {}", git_error_last()->message);
    // Lines count from 1, and an empty range is given as the line before it.
    const auto start = [](int first, int count) { return static_cast<size_t>(count == 0 ? first : first - 1); };
    for (const git_diff_hunk& hunk : found)
      add({range.old_start + start(hunk.old_start, hunk.old_lines), static_cast<size_t>(hunk.old_lines),
           range.new_start + start(hunk.new_start, hunk.new_lines), static_cast<size_t>(hunk.new_lines)});
  }

  void add(const Hunk& hunk) {
    if (!hunks.empty() && end_of(hunks.back()).old_line == hunk.old_start)
      hunks.back() = between(start_of(hunks.back()), end_of(hunk));
    else if (size_of(hunk) > 0)
      hunks.push_back(hunk);
  }
};

}  // namespace

std::vector<Hunk> changed_lines(std::string_view before, std::string_view after) { return Differ(before, after).hunks; }

std::string unified_diff(std::string_view before, std::string_view after) {
  const Differ differ(before, after);
  const std::vector<Hunk>& hunks = differ.hunks;
  std::string text;
  const auto add_lines = [&](char mark, const Text& source, size_t first, size_t end) {
    for (size_t line = first; line < end; ++line) {
      text.append(1, mark).append(source.lines(line, 1));
      if (!text.ends_with('\n')) text += '\n';
    }
  };
  for (auto first = hunks.begin(); first != hunks.end();) {
    auto last = std::adjacent_find(first, hunks.end(), [](const Hunk& one, const Hunk& next) {
      return next.old_start - end_of(one).old_line > 2 * context_lines;
    });
    if (last == hunks.end()) --last;
    const size_t lead = std::min(context_lines, first->old_start);
    const size_t trail = std::min(context_lines, differ.before.size() - end_of(*last).old_line);
    const Hunk shown = between({first->old_start - lead, first->new_start - lead},
                               {end_of(*last).old_line + trail, end_of(*last).new_line + trail});
    text += fmt::format("@@ -{},{} +{},{} @@\n", shown.old_start + std::min<size_t>(1, shown.old_count),
                        shown.old_count, shown.new_start + std::min<size_t>(1, shown.new_count), shown.new_count);
    size_t line = shown.old_start;
    for (; first <= last; line = end_of(*first++).old_line) {
      add_lines(' ', differ.before, line, first->old_start);
      add_lines('-', differ.before, first->old_start, end_of(*first).old_line);
      add_lines('+', differ.after, first->new_start, end_of(*first).new_line);
    }
    add_lines(' ', differ.before, line, end_of(shown).old_line);
  }
  return text;
}

}  // namespace pipediff
