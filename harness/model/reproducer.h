#pragma once

#include "model/report.h"

namespace pipediff {

/// Commands whose outputs are piped into each other. "%s" stands for the module.
using CommandChain = std::vector<std::vector<std::string>>;

/// A small module that shows a finding, and how to see it.
struct Reproducer {
  std::string description;          ///< One sentence.
  Status status = Status::differs;  ///< `same` for a slow pass.
  Side side = Side::candidate;      ///< That fails.
  std::string function;
  std::string module;  ///< IR text.
  int64_t instructions_before = 0;
  int64_t instructions = 0;
  bool out_of_time = false;
  bool machine_code = false;
  Pair<CommandChain> commands;
  Pair<std::string> outputs;                       ///< Of the commands, for a difference.
  std::vector<std::string> arguments, link_flags;  ///< Of a miscompiled program.
};

}  // namespace pipediff
