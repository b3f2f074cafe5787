#include "cli/man_page.h"

#include <fmt/core.h>

#include <boost/algorithm/string/replace.hpp>

namespace pipediff {
namespace {

constexpr const char* page = R"(.TH PIPEDIFF 1 "" "pipediff {version}" "User Commands"
.nh
.ad l
.SH NAME
pipediff \- differential testing of LLVM pipelines
.SH SYNOPSIS
{synopses}.SH DESCRIPTION
{summary}
.PP
A \fIVARIANT\fR is one string: a pipeline, then modifiers, separated by spaces.
The pipeline is a level such as \fBO2\fR, or anything that \fBopt \-passes=\fR takes.
A candidate that starts with \fB+\fR extends the baseline.
.PP
.EX
pipediff ab src \-c +probes \-\-blame
pipediff ab src \-b O3 \-c \(aq+drop=licm@last\(aq \-\-resolve 0.2
pipediff ab src \-b \(aqO2 llvm=19\(aq \-c O2
.EE
.PP
\fBpipediff\-nightly\fR runs a suite against its baselines and its history, and files the reports.
\fBpipediff\-cluster\fR runs a job in shards, on Dask.
Each lists its options under \fB\-\-help\fR.
.SH COMMANDS
Defaults are in parentheses.
{commands}.SH EXIT STATUS
0 for no regression, 1 for a regression, and 2 for a wrong call, an input that could not be read, or a fault of pipediff.
.SH ENVIRONMENT
.TP
.BR PIPEDIFF_CACHE ", " PIPEDIFF_CACHE_MIB
The folder and the size of the cache of results.
.TP
.B XDG_CACHE_HOME
Where the cache and the workers for other LLVMs are kept, in place of \fI\(ti/.cache\fR.
.TP
.B PIPEDIFF_COUNTER
What counts instructions: \fBhardware\fR or \fBvalgrind\fR.
.TP
.BR NO_COLOR ", " CLICOLOR_FORCE
Never or always use colours.
.SH FILES
These lie under the prefix of the installation, such as \fI/usr\fR.
.TP
.I share/pipediff/corpus/suite.toml
The shipped suite, for \fBpipediff run\fR.
.TP
.I share/doc/pipediff/README.md
The start of the manual.
.SH SEE ALSO
.BR opt (1),
.BR llc (1),
.BR llvm\-reduce (1)
)";

/// Text that roff prints as it is, also at the start of a line.
std::string escaped(std::string_view text) {
  std::string roff(text);
  for (const auto& [plain, escape] :
       {std::pair{"\\", "\\e"}, {"-", "\\-"}, {"'", "\\(aq"}, {"`", "\\(ga"}, {"|", "|\\:"}})
    boost::replace_all(roff, plain, escape);
  return "\\&" + roff;
}

std::string placeholder(std::string_view name) { return name.empty() ? "" : fmt::format(" \\fI{}\\fR", escaped(name)); }

std::string synopsis(const CommandEntry& entry) {
  std::string line = fmt::format("\\fBpipediff {}\\fR", entry.name);
  bool has_options = false;
  for (const Argument& argument : entry.command().arguments()) {
    const std::string more = argument.repeats ? "..." : "";
    const std::string name = escaped(argument.names.substr(0, argument.names.find(',')));
    if (argument.is_positional())
      line += fmt::format(fmt::runtime(argument.required ? " \\fI{}\\fR{}" : " [\\fI{}\\fR{}]"), name, more);
    else if (argument.required)
      line += fmt::format(" \\fB{}\\fR{}", name, placeholder(argument.value_name));
    else
      has_options = true;
  }
  return line + (has_options ? " [\\fIOPTION\\fR...]\n" : "\n");
}

std::string section(const CommandEntry& entry) {
  std::string text = fmt::format(".SS pipediff {}\n{}.\n", entry.name, escaped(entry.help));
  for (const Argument& argument : entry.command().arguments())
    text += fmt::format(".TP\n\\fB{}\\fR{}\n{}.\n", escaped(boost::replace_all_copy(argument.names, ",", ", ")),
                        placeholder(argument.value_name), escaped(argument.help));
  return text;
}

}  // namespace

std::string man_page(std::string_view summary, std::span<const CommandEntry> commands) {
  std::string synopses;
  std::string sections;
  for (const CommandEntry& entry : commands) {
    synopses += (synopses.empty() ? "" : ".br\n") + synopsis(entry);
    sections += section(entry);
  }
  return fmt::format(page, fmt::arg("version", PIPEDIFF_VERSION), fmt::arg("summary", escaped(summary)),
                     fmt::arg("synopses", synopses), fmt::arg("commands", sections));
}

}  // namespace pipediff
