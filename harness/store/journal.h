// A file of records that outlasts a kill. It belongs to one process at a time, and what goes wrong in it only loses
// records.
#pragma once

#include "store/cache.h"

namespace pipediff {

class Journal {
 public:
  /// It stays empty if another process has it. Journals in the folder that are a day old are removed first.
  Journal(const fs::path& folder, const CacheKey& key);
  Journal(Journal&&) = default;

  /// Gives each whole record, and cuts off what a kill tore.
  void replay(const std::function<void(std::string_view)>& take);

  void append(std::string_view record);
  void clear();
  void remove();

 private:
  fs::path path_;
  Descriptor file_;
};

}  // namespace pipediff
