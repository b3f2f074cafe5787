#pragma once

#include "model/observation.h"

namespace pipediff {

/// What the candidate has in place of the baseline, in a few words that many differences share: "more branches".
std::string change_kind(const Pair<std::string>& listings, const Pair<Digest>& digests);

}  // namespace pipediff
