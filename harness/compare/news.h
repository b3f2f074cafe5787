// Judges a comparison against its stored baseline.
#pragma once

#include "model/baseline.h"

namespace pipediff {

struct NewsOptions {
  bool strict = false;        ///< Judge in spite of another LLVM, target or input.
  bool whole_corpus = false;  ///< So a module that the run lacks has left the corpus.
};

/// Fills in `stored_baseline`, apart from its texts for people, and decides the regressions and the verdict again.
/// What the baseline has is never a regression. What it lacks is one, if the baseline is comparable or if it would be
/// one without any baseline. Budgets stay as they are.
void judge_against(Comparison& comparison, const std::string& target, const Baseline& stored, NewsOptions options);

}  // namespace pipediff
