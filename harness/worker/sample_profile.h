#pragma once

#include "model/observation.h"

namespace llvm {
class Module;
}

namespace pipediff {

/// Restates the instrumentation profile that has just been applied to `module` as a sample profile in LLVM's text
/// format: by pseudo probe where the module has them, else by line and discriminator.
Listings sample_profile(llvm::Module& module, const std::string& instrumentation_profile);

}  // namespace pipediff
