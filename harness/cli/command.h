// What a command is, and how it declares its arguments. CLI11 is slow to compile, so only main.cpp sees it.
#pragma once

#include <functional>
#include <string>
#include <vector>

namespace pipediff {

struct Argument {
  std::string names;       ///< "-b,--baseline", or "INPUT" for a positional one.
  std::string value_name;  ///< "FILE", or choices: "a|b". Empty for a switch; a positional argument needs none.
  std::string help;
  std::function<void(const std::string&)> take;  ///< Called for each value; a switch gives "true".
  bool required = false;
  bool repeats = false;

  bool is_positional() const { return !names.starts_with('-'); }
  bool is_switch() const { return !is_positional() && value_name.empty(); }
};

inline auto store_in(std::string& target) {
  return [&target](const std::string& value) { target = value; };
}

inline auto switch_on(bool& target) {
  return [&target](const std::string& value) { target = value == "true"; };
}

inline auto append_to(std::vector<std::string>& target) {
  return [&target](const std::string& value) { target.push_back(value); };
}

class Subcommand {
 public:
  virtual ~Subcommand() = default;
  virtual std::vector<Argument> arguments() = 0;

  /// Returns the exit status.
  virtual int run() = 0;
};

/// A row of the table in main.cpp, from which come the parser, the help, the man page and shell completion.
struct CommandEntry {
  const char* name;
  const char* help;
  Subcommand& (*command)();
};

Subcommand& ab_command();
Subcommand& run_suite_command();
Subcommand& merge_command();
Subcommand& show_command();
Subcommand& emit_command();
Subcommand& pipeline_command();
Subcommand& diff_command();
Subcommand& reduce_command();
Subcommand& export_command();
Subcommand& corpus_command();
Subcommand& baseline_command();
Subcommand& history_command();
Subcommand& doctor_command();

}  // namespace pipediff
