// Has rustc write IR as it is before LLVM's passes.
#pragma once

#include <map>

#include "curate/command_words.h"

namespace pipediff {

/// `source` is a .rs file, or a Cargo.toml, which is built with all that it depends on. Returns the bitcode files,
/// which are in `scratch`, by the names of their crates.
std::multimap<std::string, fs::path> compile_rust(const fs::path& source, const Words& flags, const fs::path& scratch);

}  // namespace pipediff
