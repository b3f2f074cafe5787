#pragma once

#include "model/report.h"

namespace pipediff {

/// GitHub's Markdown, short enough for a comment on a pull request.
std::string markdown_report(const Report& report);

}  // namespace pipediff
