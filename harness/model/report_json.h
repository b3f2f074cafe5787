#pragma once

#include "model/report.h"

namespace pipediff {

std::string report_to_json(const Report& report);

/// `source` names the text in messages. A report of a newer format is refused.
Report report_from_json(std::string_view text, std::string_view source);

}  // namespace pipediff
