// pipediff(1), in roff.
#pragma once

#include <span>
#include <string_view>

#include "cli/command.h"

namespace pipediff {

std::string man_page(std::string_view summary, std::span<const CommandEntry> commands);

}  // namespace pipediff
