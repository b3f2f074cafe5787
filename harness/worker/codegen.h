// Code generation as llc does it, with every pass reported to the monitor.
#pragma once

#include "model/protocol.h"

namespace llvm {
class Module;
}

namespace pipediff {

class Monitor;

struct CodegenRequest {
  const Variant* variant = nullptr;
  Outputs outputs;
  Ignored ignored;
};

/// Fills in the passes, the machine code and, if asked for, its observation.
void generate_code(llvm::Module& module, const CodegenRequest& request, Monitor& monitor, Finished& result);

}  // namespace pipediff
