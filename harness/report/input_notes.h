#pragma once

#include "model/report.h"

namespace pipediff {

/// For each warning, the modules that have it.
using WarnedModules = std::map<InputWarning, std::vector<std::string>>;

/// A sentence for each warning: where it applies, what follows from it, and the remedy.
std::vector<std::string> input_notes(const WarnedModules& warned);
std::vector<std::string> input_notes(const Comparison& comparison);

}  // namespace pipediff
