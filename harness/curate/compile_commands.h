// Reads compile_commands.json, as CMake, Meson, Ninja and Bear write it.
#pragma once

#include "curate/finds.h"

namespace pipediff {

/// Modules go by their paths below the folder that holds them all. A command that is of no use is an omission.
Finds read_compile_commands(const fs::path& database);

}  // namespace pipediff
