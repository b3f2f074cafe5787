// Keeps what grows with the IR out of memory, in a temporary file that has no name and so outlives no process.
#pragma once

#include <memory>

#include "model/descriptor.h"
#include "model/long_text.h"

namespace pipediff {

class Spool {
 public:
  /// The result may outlive the spool, and any thread may read it. An Error if the disk is full.
  LongText keep(std::string text);

 private:
  std::shared_ptr<const Descriptor> file_;
  size_t bytes_in_memory_ = 0;
  size_t bytes_in_file_ = 0;
};

}  // namespace pipediff
