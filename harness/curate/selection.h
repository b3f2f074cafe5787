// Chooses among surveyed modules.
#pragma once

#include "curate/survey.h"

namespace pipediff {

/// For each module that repeats an earlier one, the index of the first.
std::map<size_t, size_t> duplicates_among(const std::vector<Survey>& surveys);

/// Few instructions in all, on which every pass acts that acts on any module. None of them can be spared. Sorted.
std::vector<size_t> covering_subset(const std::vector<Survey>& surveys);

}  // namespace pipediff
