// Results for other programs' dashboards. docs/feeds.md says what each reader needs.
#pragma once

#include <ctime>
#include <functional>

#include "model/report.h"

namespace pipediff {

/// What a dashboard needs to know and a report does not say. Each has a default.
struct FeedOptions {
  std::string folder;
  Side side = Side::candidate;
  std::string commit, date, subject, revision, machine;
  std::string config = "stage1-O3";

  /// The content of a file that is in the folder already.
  std::function<std::optional<std::string>(const std::string& name)> earlier_file = [](const std::string&) {
    return std::nullopt;
  };
};

struct OutputFile {
  std::string name, content;
};
using OutputFiles = std::vector<OutputFile>;

OutputFiles lnt_feed(const Report& report, const FeedOptions& options);
OutputFiles action_feed(const Report& report, const FeedOptions& options);
OutputFiles test_suite_feed(const Report& report, const FeedOptions& options);
OutputFiles gbench_feed(const Report& report, const FeedOptions& options);

/// The files that add a night to the tracker in the folder, in an order that keeps it whole after each of them.
/// An empty content stands for a file to remove.
OutputFiles tracker_feed(const Report& report, const FeedOptions& options);

/// 40 hexadecimal digits in lower case.
bool is_commit_hash(std::string_view text);

/// Reads ISO 8601 with an offset.
std::time_t parse_time(const std::string& text);

}  // namespace pipediff
