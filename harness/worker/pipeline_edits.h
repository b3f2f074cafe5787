#pragma once

#include "worker/pass_tree.h"

namespace pipediff {

struct PhaseTree {
  Phase phase = Phase::optimise;
  PassGroup root;
};

/// Applies the edit to pipelines that run one after the other. It is an error if it finds nothing to act on.
void apply_edit(const Edit& edit, std::vector<PhaseTree>& phases, PassParser& parser, uint64_t origin);

/// LLVM's complaint about pipeline text, with the nearest valid name where it is about a name.
std::string explain_parse_error(llvm::Error error, PassParser& parser);

}  // namespace pipediff
