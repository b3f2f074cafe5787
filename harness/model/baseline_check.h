// What a comparison gains when it is judged against its stored baseline.
#pragma once

#include <cstdint>

#include "model/fields.h"

namespace pipediff {

/// `changed`: as large as before, but another pass is to blame or it fails in another way.
PIPEDIFF_ENUM(NewsKind, appeared, grew, changed, shrank, fixed)

/// A difference or a failure that is not as the stored baseline has it.
struct News {
  NewsKind kind = NewsKind::appeared;
  bool regression = false;  ///< If so, the comparison's `regressions` has it too.
  std::string module;
  std::optional<std::string> symbol;  ///< A function or a global; nothing for a failure of the module.
  std::optional<std::string> pass;
  std::string message;
  std::optional<std::string> reproducer;  ///< A shell command.
  PIPEDIFF_FIELDS(kind, regression, module, symbol, pass, message, reproducer)
};

struct BaselineCheck {
  std::string file;
  std::string summary;                 ///< One sentence.
  std::vector<std::string> notes;      ///< How the LLVM, target, options or corpus differ from the baseline's.
  int64_t known = 0;                   ///< Differences and failures that are as stored.
  std::vector<std::string> unchecked;  ///< Modules whose news cannot be a regression, for a reason in `notes`.
  std::vector<News> news;              ///< Regressions first.
  PIPEDIFF_FIELDS(file, summary, notes, known, unchecked, news)
};

}  // namespace pipediff
