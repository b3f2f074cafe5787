// How `run` and `baseline` find a suite's baselines, and judge a report against them.
#pragma once

#include "cli/command.h"
#include "run/suite.h"
#include "store/baseline_folder.h"

namespace pipediff {

/// --baselines
Argument baseline_folder_option(std::string& folder);

/// The option if it was given, else what the suite says.
BaselineFolder baseline_folder(const Suite& suite, const std::string& option);

/// Does nothing to a comparison that has no baseline. The files are read at once, so that a bad one costs no run.
std::function<void(Report&)> baseline_judge(const Suite& suite, const BaselineFolder& folder, bool strict);

}  // namespace pipediff
