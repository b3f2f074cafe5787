// Tells whether two runs had the same things to work with.
#pragma once

#include "run/corpus.h"
#include "run/lane.h"
#include "store/cache.h"

namespace pipediff {

/// Gives a file's digest or its stamp.
using Identify = std::function<std::string(const fs::path&)>;

/// Adds some of a program's arguments, and the files that they name.
void add_arguments(CacheKey& key, const Program& program, const std::vector<std::string>& arguments,
                   const Identify& identify);

/// The variant, and every file that takes part in running it.
CacheKey variant_key(Lane& lane, const Variant& variant, const Identify& identify);

/// Of LLVM, plugins and profiles alone, so that machines with other system libraries agree.
std::string compiler_digest(Lane& lane, const Pair<Variant>& variants, const Cache& cache);

/// Of the entries' names, flags and files, but not of the headers that sources include.
std::string corpus_digest(const std::vector<CorpusEntry>& entries, const Cache& cache);

}  // namespace pipediff
