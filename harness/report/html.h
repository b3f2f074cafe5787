#pragma once

#include "model/report.h"

namespace pipediff {

/// One page that needs no other file and no network. A large report keeps what changed most, and says what is missing.
std::string html_report(const Report& report);

}  // namespace pipediff
