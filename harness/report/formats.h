// The files that a run can write. Each is an option of `ab` and `run`.
#pragma once

#include <array>

#include "model/report_json.h"

namespace pipediff {

struct ReportFormat {
  std::string_view option;
  std::string_view help;
  std::string (*text_of)(const Report&);
};

constexpr auto report_formats = std::to_array<ReportFormat>({
    {"json", "Also write the report as JSON", report_to_json},
});

}  // namespace pipediff
