// The link step of LTO, on LLVM's own library: it resolves, internalises and imports, and stops before optimising.
#pragma once

#include "model/protocol.h"

namespace pipediff {

Linked link_modules(const Link& request);

}  // namespace pipediff
