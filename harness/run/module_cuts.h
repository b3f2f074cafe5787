// Parts of a module around one function. A reduction that starts from one saves dozens of trials on the whole.
#pragma once

#include "run/race.h"

namespace pipediff {

/// Gives IR text, or nothing if the tools cannot make it.
using Cut = std::function<std::string()>;

/// Smallest first. The last is the whole module, which is the only one if the module does not define `function`.
std::vector<Cut> cuts_around(Lane& lane, const Variant& variant, const Toolchain& toolchain, const ModuleInput& input,
                             const std::string& function);

/// All modules as one, in text. An Error gives the complaint of llvm-link.
std::string join_modules(const Toolchain& toolchain, const std::vector<std::shared_ptr<const ModuleInput>>& modules);

}  // namespace pipediff
