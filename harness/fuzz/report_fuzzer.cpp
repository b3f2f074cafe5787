#include "fuzz/fuzz.h"
#include "report/formats.h"
#include "report/news_text.h"
#include "report/terminal.h"

namespace pipediff {

// A report that opens is one that every format must be able to show.
void parse(std::string_view input) {
  const Report report = report_from_json(input, "input");
  terminal_report(report, {});
  news_text(report, {});
  for (const ReportFormat& format : report_formats) format.write(report, [](std::string_view) {});
  for (const Feed& feed : feeds) feed.files_of(report, {});
}

}  // namespace pipediff
