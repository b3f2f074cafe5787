// Copies of this process. Each is a child of the driver, and so does not depend on the process that it was made from.
#pragma once

#include "model/descriptor.h"
#include "model/protocol.h"
#include "model/whereabouts.h"

namespace pipediff {

Whereabouts& whereabouts();

/// Returns the copy's pid in the original, and nothing in the copy, which from then on serves `socket`.
std::optional<Forked> make_copy(const Fork& request, Descriptor socket);

/// Makes sure that this process does not outlive the driver, or leave a core file.
void die_with_driver();

}  // namespace pipediff
