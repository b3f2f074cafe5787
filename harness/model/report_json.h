// A report to and from JSON, with no tree of the whole in between: that would take ten times the report's memory.
#pragma once

#include <iosfwd>

#include "model/report.h"
#include "model/sink.h"

namespace pipediff {

void write_report_json(const Report& report, const Sink& sink);

/// `source` names the text in messages, and `keep` is given each diff. A report of a newer format is refused.
Report report_from_json(std::istream& text, std::string_view source, const std::function<LongText(std::string)>& keep);
Report report_from_json(std::string_view text, std::string_view source);

}  // namespace pipediff
