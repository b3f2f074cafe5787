// The terminal, or the pipe, that pipediff talks to.
#pragma once

#include <chrono>
#include <optional>

#include "report/screen.h"
#include "store/interrupt.h"

namespace pipediff {

/// Colours only on a terminal, unless $NO_COLOR or $CLICOLOR_FORCE says otherwise.
Screen output_screen();

/// To standard output. A failure to write is an Error.
void print(std::string_view text);

/// On standard error, if that and standard output are terminals. It leaves no trace.
class ProgressBar {
 public:
  void show(std::string_view stage, double done);

 private:
  std::chrono::steady_clock::time_point last_shown_;
  std::optional<Undo> erase_;
};

}  // namespace pipediff
