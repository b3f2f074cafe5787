#include "compare/line_diff.h"

#include <git2.h>

#include "model/error.h"

namespace pipediff {
namespace {

void diff(std::string_view before, std::string_view after, uint32_t context, git_diff_hunk_cb on_hunk,
          git_diff_line_cb on_line, void* payload) {
  [[maybe_unused]] static const int initialised = git_libgit2_init();
  git_diff_options options;
  git_diff_options_init(&options, GIT_DIFF_OPTIONS_VERSION);
  options.flags = GIT_DIFF_PATIENCE | GIT_DIFF_FORCE_TEXT;
  options.context_lines = context;
  if (git_diff_buffers(before.data(), before.size(), nullptr, after.data(), after.size(), nullptr, &options, nullptr,
                       nullptr, on_hunk, on_line, payload) != 0)
    throw Error("cannot diff two listings: {}", git_error_last()->message);
}

}  // namespace

std::vector<Hunk> changed_lines(std::string_view before, std::string_view after) {
  std::vector<Hunk> hunks;
  const auto add_hunk = [](const git_diff_delta*, const git_diff_hunk* hunk, void* list) {
    // An empty range is given as the line before it.
    const auto start = [](int first, int count) { return static_cast<size_t>(count == 0 ? first : first - 1); };
    static_cast<std::vector<Hunk>*>(list)->push_back(
        {start(hunk->old_start, hunk->old_lines), static_cast<size_t>(hunk->old_lines),
         start(hunk->new_start, hunk->new_lines), static_cast<size_t>(hunk->new_lines)});
    return 0;
  };
  diff(before, after, 0, add_hunk, nullptr, &hunks);
  return hunks;
}

std::string unified_diff(std::string_view before, std::string_view after) {
  std::string text;
  const auto add_hunk = [](const git_diff_delta*, const git_diff_hunk* hunk, void* out) {
    *static_cast<std::string*>(out) +=
        fmt::format("@@ -{},{} +{},{} @@\n", hunk->old_start, hunk->old_lines, hunk->new_start, hunk->new_lines);
    return 0;
  };
  const auto add_line = [](const git_diff_delta*, const git_diff_hunk*, const git_diff_line* line, void* out) {
    static_cast<std::string*>(out)->append(1, line->origin).append(line->content, line->content_len);
    return 0;
  };
  diff(before, after, 3, add_hunk, add_line, &text);
  return text;
}

}  // namespace pipediff
