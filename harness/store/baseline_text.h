// A baseline as sorted lines of words. docs/nightly.md describes the format.
#pragma once

#include "model/baseline.h"

namespace pipediff {

std::string baseline_to_text(const Baseline& baseline);

/// `source` names the text in messages.
Baseline baseline_from_text(std::string_view text, const std::string& source);

/// An Error if the text is a baseline of a later format.
void refuse_newer_baseline(std::string_view text, const std::string& source);

}  // namespace pipediff
