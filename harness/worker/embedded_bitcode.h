// Takes the bitcode out of objects, archives and linked programs.
#pragma once

#include "model/protocol.h"

namespace pipediff {

Extracted extract_bitcode(const Extract& request);

}  // namespace pipediff
