// Gives the unoptimised IR of an input: the file itself, or what clang's front end makes of a source.
#pragma once

#include "model/protocol.h"
#include "run/corpus.h"
#include "run/subprocess.h"
#include "run/toolchain.h"
#include "store/cache.h"

namespace pipediff {

/// The flags that a variant needs from the front end.
std::vector<std::string> front_end_flags(const Variant& variant);

class FrontEnd {
 public:
  /// The oldest of the variants' LLVMs compiles, since it could not read what a newer one writes.
  FrontEnd(const std::vector<Variant>& variants, const Cache& cache);

  /// An Error says why there is no IR.
  ModuleInput read(const SourceFile& file, const Variant& variant) const;

  /// Whether this is a source that the cache has never seen with these flags.
  bool is_new(const SourceFile& file, const Variant& variant) const;

 private:
  Command command_for(const SourceFile& file, const Variant& variant) const;
  CacheKey key_of(const Command& command) const;
  std::string compile(const SourceFile& file, const Variant& variant) const;

  const Toolchain* toolchain_;
  const Cache& cache_;
};

/// IR from a file, without the byte-order mark that LLVM's parser rejects.
ModuleInput read_ir_file(const fs::path& path);

}  // namespace pipediff
