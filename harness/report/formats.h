// What a report can be written as.
#pragma once

#include <array>

#include "model/report_json.h"
#include "report/csv.h"
#include "report/feeds.h"
#include "report/html.h"
#include "report/junit.h"
#include "report/markdown.h"

namespace pipediff {

/// Each is an option of `ab` and `run`, and a format of `export`.
struct ReportFormat {
  std::string_view option;
  std::string_view help;
  void (*write)(const Report&, const Sink&);
  std::string_view file;  ///< The name that `export` gives it.
};

template <std::string (*text_of)(const Report&)>
void in_one_piece(const Report& report, const Sink& sink) {
  sink(text_of(report));
}

constexpr auto report_formats = std::to_array<ReportFormat>({
    {"json", "Also write the report as JSON", write_report_json, "report.json"},
    {"html", "Also write it as one web page that works offline", in_one_piece<html_report>, "report.html"},
    {"markdown", "Also write it as a comment for a pull request", in_one_piece<markdown_report>, "report.md"},
    {"junit", "Also write it as JUnit XML", in_one_piece<junit_report>, "junit.xml"},
    {"csv", "Also write its figures as CSV", write_csv_report, "report.csv"},
});

/// Each is a format of `export`.
struct Feed {
  std::string_view name;
  OutputFiles (*files_of)(const Report&, const FeedOptions&);
};

constexpr auto feeds = std::to_array<Feed>({
    {"tracker", tracker_feed},
    {"lnt", lnt_feed},
    {"test-suite", test_suite_feed},
    {"gbench", gbench_feed},
    {"action", action_feed},
});

}  // namespace pipediff
