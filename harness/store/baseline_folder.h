// A suite's baselines: one file for each comparison.
#pragma once

#include "model/baseline.h"
#include "store/files.h"

namespace pipediff {

class BaselineFolder {
 public:
  explicit BaselineFolder(const fs::path& folder) : folder_(folder.lexically_normal()) {}

  fs::path file_of(const std::string& comparison) const;

  /// Nothing if none was recorded.
  std::optional<Baseline> load(const std::string& comparison) const;

  /// Fails if `save` would: the folder cannot be written, or the file is of a later format.
  void check_replaceable(const std::string& comparison) const;

  /// Keeps other writers out until the descriptor closes.
  Descriptor lock() const;

  void save(const Baseline& baseline) const;

 private:
  fs::path folder_;
};

}  // namespace pipediff
