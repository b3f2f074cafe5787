// Loads every module of a corpus, and says what is in it.
#pragma once

#include "run/comparisons.h"
#include "run/result_cache.h"
#include "run/workspace.h"

namespace pipediff {

struct Survey {
  std::string problem;  ///< Why nothing else is known.
  InputFacts facts;
  std::string digest;            ///< Equal for duplicates.
  std::vector<uint32_t> passes;  ///< Those that change a function. A number stands for the same pass in every survey.
};

class Surveyor {
 public:
  /// With the pipeline `none` it only reads; with any other it finds which passes act.
  Surveyor(Variant variant, RunSettings settings, Progress progress);

  /// One for each entry.
  std::vector<Survey> survey(const std::vector<CorpusEntry>& entries) const;

  /// The IR that a survey saw.
  std::string ir_of(const SourceFile& file) const { return workspace_.front_end().read(file, variant_).bytes; }

 private:
  struct Seen;
  Seen look_at(Lane& lane, const CorpusEntry& entry, ResultCache& cache) const;

  Variant variant_;
  RunSettings settings_;
  Progress progress_;
  Workspace workspace_;
};

}  // namespace pipediff
