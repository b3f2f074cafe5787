// Runs built programs, which happens only when the user asks for it, and judges what they do.
#pragma once

#include "model/report.h"
#include "run/corpus.h"
#include "run/subprocess.h"

namespace pipediff {

/// With the program's folder in place of "{folder}".
std::vector<std::string> expanded(const Program& program, std::vector<std::string> arguments);

/// Every run has the same path and an empty folder, so that nothing but the code tells two builds apart.
class ProgramRunner {
 public:
  ProgramRunner(const Program& program, Limits limits) : program_(program), limits_(limits) {}

  Completed test(const std::string& executable) const { return run(executable, program_.test_arguments, {}); }
  Completed run(const std::string& executable, const std::vector<std::string>& arguments,
                const std::map<std::string, std::string>& environment) const;

 private:
  const Program& program_;
  Limits limits_;
  ScratchFolder scratch_;
};

bool behave_alike(const Completed& one, const Completed& other);

/// Whether that many runs all behave like `first`.
bool repeats(const ProgramRunner& runner, const std::string& executable, const Completed& first, int times);

struct Misbehaviour {
  Status status = Status::miscompile;
  Failure failure;
};

/// Compares both sides with the unoptimised program, which has run as `expected`.
std::optional<Misbehaviour> judge_behaviour(const ProgramRunner& runner, const std::string& unoptimised,
                                            const Completed& expected, Pair<const std::string*> executables);

/// The CPU time of the two programs, run in turn.
CostRow time_executables(const ProgramRunner& runner, Pair<const std::string*> executables, int rounds);

}  // namespace pipediff
