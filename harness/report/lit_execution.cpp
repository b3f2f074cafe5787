#include "report/lit_execution.h"

#include <fmt/format.h>

#include "report/lit_test.h"
#include "report/text.h"

namespace pipediff {

std::string executing_lit_test(const Reproducer& reproducer) {
  const CommandChain& wrong =
      reproducer.side == Side::baseline ? reproducer.commands.baseline : reproducer.commands.candidate;
  // lit's own shell cannot print an exit status.
  return fmt::format(
      "; {}\n"
      "; RUN: {} > %t.ll\n"
      "; RUN: sh -c 'timeout 5 lli -O0 $0 2>&1; echo $?' %s > %t.expected\n"
      "; RUN: sh -c 'timeout 5 lli $0 2>&1; echo $?' %t.ll > %t.actual\n"
      "; RUN: diff %t.expected %t.actual\n"
      "; XFAIL: *\n\n{}",
      printable(reproducer.description), chain_text(wrong, "%s"), reproducer.module);
}

}  // namespace pipediff
