#include "report/lit_execution.h"

#include <fmt/format.h>

#include "report/lit_test.h"
#include "report/text.h"

namespace pipediff {
namespace {

std::string quoted_for_lit(const std::vector<std::string>& words) {
  return words.empty() ? "" : " " + run_line({words});
}

/// Runs a module, and notes its output and exit status. lit's own shell cannot print the latter.
std::string run_lines(const Reproducer& reproducer, const std::string& module, const std::string& level,
                      const std::string& output) {
  const bool links = !reproducer.link_flags.empty();
  const std::string link = fmt::format("; RUN: clang++ -w {} -Xclang -disable-llvm-passes {}{} -o %t.exe\n", level,
                                       module, quoted_for_lit(reproducer.link_flags));
  return fmt::format("{}; RUN: sh -c 'timeout 5 \"$@\" 2>&1; echo $?' sh {}{} > {}\n", links ? link : "",
                     links ? "%t.exe" : fmt::format("lli {} {}", level, module), quoted_for_lit(reproducer.arguments),
                     output);
}

}  // namespace

std::string executing_lit_test(const Reproducer& reproducer) {
  const CommandChain& wrong =
      reproducer.side == Side::baseline ? reproducer.commands.baseline : reproducer.commands.candidate;
  return fmt::format("; {}\n; RUN: {} > %t.ll\n{}{}; RUN: diff %t.expected %t.actual\n; XFAIL: *\n\n{}",
                     printable(reproducer.description), run_line(wrong),
                     run_lines(reproducer, "%s", "-O0", "%t.expected"),
                     run_lines(reproducer, "%t.ll", "-O2", "%t.actual"), reproducer.module);
}

}  // namespace pipediff
