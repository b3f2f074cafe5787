// LLVM's global options, the plugins, and the options that belong to opt rather than to the library.
#pragma once

#include "model/protocol.h"

namespace llvm {
class PassBuilder;
}

namespace pipediff {

struct ToolOptions {
  std::string triple, data_layout, alias_analyses;
  bool verify_each = false;
  bool disable_verify = false;
  bool debug_pass_manager = false;
  bool disable_loop_unrolling = false;
  bool disable_library_calls = false;
  bool discard_value_names = false;
  bool debug_info_for_profiling = false;
};

const ToolOptions& tool_options();

/// Registers every target and pass.
void initialise_llvm();

Configured configure(const Configure& request);

void register_plugins(llvm::PassBuilder& builder);

}  // namespace pipediff
