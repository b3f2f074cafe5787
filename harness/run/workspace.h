#pragma once

#include "model/settings.h"
#include "run/front_end.h"

namespace pipediff {

/// The cache and the front end of a run. With --no-cache, compiled sources are still kept until the run ends.
class Workspace {
 public:
  Workspace(const std::vector<Variant>& variants, const RunSettings& settings)
      : scratch_(settings.cache ? nullptr : std::make_unique<ScratchFolder>()),
        cache_(scratch_ ? Cache(scratch_->path(), INT64_MAX) : Cache::of_user()),
        front_end_(variants, cache_) {}

  const Cache& cache() const { return cache_; }
  const FrontEnd& front_end() const { return front_end_; }

 private:
  std::unique_ptr<ScratchFolder> scratch_;
  Cache cache_;
  FrontEnd front_end_;
};

}  // namespace pipediff
