#pragma once

#include "model/reproducer.h"

namespace pipediff {

/// As a shell would take it, with `file` for the module.
std::string chain_text(const CommandChain& chain, const std::string& file);

/// As lit would take it.
std::string run_line(const CommandChain& chain);

/// For a difference, a test that pins what each side gives now, so that a patch shows as a change to its checks.
/// For a failure, one that is expected to fail until the fault is mended.
std::string lit_test(const Reproducer& reproducer);

}  // namespace pipediff
