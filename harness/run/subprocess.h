// Other programs: clang, the linker, llvm-reduce, and the workers.
#pragma once

#include <map>
#include <vector>

#include "store/files.h"

namespace pipediff {

struct Command {
  std::vector<std::string> arguments;
  fs::path folder;                                 ///< Empty for the current one.
  std::map<std::string, std::string> environment;  ///< Added to ours.
};

/// A child in a process group of its own. The whole group is killed when this ends, or on an interrupt.
class ChildProcess {
 public:
  /// `descriptors` maps the child's numbers to ours. Its standard input is empty.
  ChildProcess(const Command& command, const std::map<int, int>& descriptors);

  int pid() const { return pid_; }

  /// Whether it has ended within that time.
  bool ends_within(int milliseconds) const;

  /// Kills what is left of the group, and returns the child's wait status.
  int end();

  /// Known once it has ended.
  double cpu_seconds() const { return cpu_seconds_; }

 private:
  int pid_ = -1;
  int wait_status_ = 0;
  double cpu_seconds_ = 0;
  Descriptor handle_;
  std::optional<Undo> kill_;
};

struct Limits {
  double seconds = 0;
  int64_t bytes = 0;
};

struct Completed {
  enum class Stop { by_itself, out_of_time, out_of_memory } stop = Stop::by_itself;
  int wait_status = 0;
  double cpu_seconds = 0;
  std::string output, errors;

  bool succeeded() const { return stop == Stop::by_itself && wait_status == 0; }

  /// "exit status 3", "Segmentation fault", "out of time".
  std::string ending() const;
};

/// What a command prints counts towards its memory.
Completed run_command(const Command& command, std::optional<Limits> limits = std::nullopt);

std::string describe_wait_status(int wait_status);
int64_t resident_bytes(int pid);

/// Searches $PATH.
std::optional<fs::path> find_program(const std::string& name);

}  // namespace pipediff
