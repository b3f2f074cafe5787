// Random C programs.
#pragma once

#include "curate/command_words.h"
#include "curate/finds.h"

namespace pipediff {

/// Reads "7", "1-100" or "1-10,42".
std::vector<uint32_t> parse_seeds(std::string_view text);

/// Writes a source for each seed into the folder.
Finds generate_programs(const std::vector<uint32_t>& seeds, const Words& options, const fs::path& folder, int jobs);

}  // namespace pipediff
