#include "report/lit_test.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <ranges>

#include "report/text.h"

namespace pipediff {
namespace {

using Lines = std::vector<std::string>;

Lines lines_of(const std::string& text) {
  Lines lines;
  for (const auto line : std::views::split(text, '\n')) lines.emplace_back(line.begin(), line.end());
  return lines;
}

/// Nothing where the output does not define the function.
Lines function_lines(const std::string& output, const Reproducer& reproducer) {
  const Lines lines = lines_of(output);
  const std::string& name = reproducer.function;
  const auto first = std::ranges::find_if(lines, [&](std::string_view line) {
    if (reproducer.machine_code) return line.starts_with(name + ":") || line.starts_with("_" + name + ":");
    return line.starts_with("define") &&
           (line.find("@" + name + "(") != line.npos || line.find("@\"" + name + "\"(") != line.npos);
  });
  if (first == lines.end()) return {};
  const auto last = std::find_if(first, lines.end(), [](std::string_view line) {
    return line == "}" || line.find("End function") != line.npos || line.find("func_end") != line.npos;
  });
  Lines body(first, last);
  // An attribute group may be all that differs.
  if (!reproducer.machine_code)
    std::copy_if(last, lines.end(), std::back_inserter(body),
                 [](std::string_view line) { return line.starts_with("attributes #"); });
  return body;
}

std::string checks(const std::string& prefix, const std::string& output, const Reproducer& reproducer) {
  std::string text;
  bool follows = false;
  for (std::string line : function_lines(output, reproducer)) {
    if (const size_t comment = line.find(reproducer.machine_code ? "  # " : "  ; "); comment != std::string::npos)
      line.erase(comment);
    boost::trim_right(line);
    std::ranges::replace(line, '\t', ' ');
    const bool skipped =
        line.empty() || line.starts_with(" .pseudoprobe") || line.starts_with(" .loc ") || line.starts_with(" .file ");
    const bool literal = line.find("[[") != std::string::npos || line.find("{{") != std::string::npos;
    if (!skipped)
      text += fmt::format("; {}{}{}: {}\n", prefix, follows && !line.starts_with("attributes") ? "-NEXT" : "",
                          literal ? "{LITERAL}" : "", line);
    follows = !skipped;
  }
  return text.empty() ? fmt::format("; {}-NOT: {}\n", prefix,
                                    reproducer.machine_code ? reproducer.function + ":"
                                                            : "define {{.*}}@" + reproducer.function + "(")
                      : text;
}

}  // namespace

std::string chain_text(const CommandChain& chain, const std::string& file) {
  Lines commands;
  for (Lines arguments : chain) {
    std::ranges::replace(arguments, std::string("%s"), file);
    commands.push_back(shell_command(arguments));
  }
  return fmt::format("{}", fmt::join(commands, " | "));
}

std::string run_line(const CommandChain& chain) {
  constexpr auto placeholder = "/the/module";
  return boost::replace_all_copy(boost::replace_all_copy(chain_text(chain, placeholder), "%", "%%"), placeholder, "%s");
}

std::string lit_test(const Reproducer& reproducer) {
  const auto& [baseline, candidate] = reproducer.commands;
  std::string head = "; " + printable(reproducer.description) + "\n";
  if (reproducer.status == Status::differs) {
    head += fmt::format(
        "; RUN: {} | FileCheck %s --check-prefix=BASELINE\n; RUN: {} | FileCheck %s --check-prefix=CANDIDATE\n",
        run_line(baseline), run_line(candidate));
    return fmt::format("{}\n{}\n{}\n{}", head, reproducer.module,
                       checks("BASELINE", reproducer.outputs.baseline, reproducer),
                       checks("CANDIDATE", reproducer.outputs.candidate, reproducer));
  }
  const bool may_not_end = reproducer.status == Status::hang || reproducer.status == Status::out_of_memory;
  head += fmt::format("; RUN: {}{} | FileCheck %s\n", may_not_end ? "timeout 5 " : "",
                      run_line(reproducer.side == Side::baseline ? baseline : candidate));
  if (is_failure(reproducer.status)) head += "; XFAIL: *\n";
  const size_t name = reproducer.module.find('@', reproducer.module.find("define "));
  const std::string function = name == std::string::npos
                                   ? "{{.}}"
                                   : reproducer.module.substr(name + 1, reproducer.module.find('(', name) - name - 1);
  return fmt::format("{}; CHECK: {}\n\n{}", head, function, reproducer.module);
}

}  // namespace pipediff
