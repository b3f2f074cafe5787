// What the report of a shard holds beyond its results, so that `merge` can put the run together again.
#pragma once

#include <cstdint>

#include "model/fields.h"

namespace pipediff {

struct Shard {
  int index = 1;  ///< From 1.
  int count = 1;
  PIPEDIFF_FIELDS(index, count)

  bool operator==(const Shard&) const = default;
};

/// A shard's part of one comparison.
struct Portion {
  std::string corpus_digest;    ///< Of the whole corpus.
  std::string compiler_digest;  ///< Of both sides' LLVM, plugins and profiles.
  int64_t corpus_modules = 0;
  std::vector<int64_t> places;            ///< Of each module in the whole corpus, from 0.
  std::optional<int64_t> pipelines_from;  ///< The place of the module whose pipelines are shown.
  bool strict = false;                    ///< It was held to its stored baseline with --strict.
  PIPEDIFF_FIELDS(corpus_digest, compiler_digest, corpus_modules, places, pipelines_from, strict)
};

}  // namespace pipediff
