#include "report/diff_view.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "report/movers.h"
#include "report/text.h"

namespace pipediff {
namespace {

std::string coloured(const std::string& title, const std::optional<LongText>& diff, const Screen& screen) {
  if (!diff) return "";
  std::string text = title.empty() ? "" : screen.paint(printable(title), Colour::bold) + "\n";
  const std::string lines = diff->str();
  for (const auto part : std::views::split(lines, '\n')) {
    const std::string_view line(part.begin(), part.end());
    if (line.empty()) continue;
    text += screen.paint(printable(line), line[0] == '+'   ? Colour::green
                                          : line[0] == '-' ? Colour::red
                                          : line[0] == '@' ? Colour::cyan
                                                           : Colour::plain) +
            "\n";
  }
  return text;
}

std::string blame_view(const Blame& blame, const Screen& screen) {
  std::string text;
  for (const Hop& hop : blame.via)
    text += printable(fmt::format("{} takes over a difference at {}.", demangled(hop.function), hop.position)) + "\n";
  const std::string title = fmt::format("It begins in {} at {}, where the candidate has {}:", demangled(blame.origin),
                                        blame.position, blame.change);
  text += coloured(title, blame.diff.value_or(""), screen);
  for (const std::string& remark : blame.remarks.baseline)
    text += screen.paint("Only the baseline says, " + printable(remark), Colour::yellow) + "\n";
  for (const std::string& remark : blame.remarks.candidate)
    text += screen.paint("Only the candidate says, " + printable(remark), Colour::yellow) + "\n";
  return text;
}

Cell mark_cell(Mark mark) {
  switch (mark) {
    case Mark::same: return {};
    case Mark::changed: return {"~ changed", Colour::yellow};
    case Mark::moved_from: return {"< moved", Colour::cyan};
    case Mark::moved_to: return {"> moved", Colour::cyan};
    case Mark::added: return {"+ added", Colour::green};
    case Mark::dropped: return {"- dropped", Colour::red};
  }
  return {};
}

std::string function_view(const FunctionResult& function, const Screen& screen) {
  std::vector<std::string> facts;
  const auto add = [&](const char* name, const auto& counts) {
    if (counts)
      facts.push_back(fmt::format("{} {:.6g} → {:.6g}", name, static_cast<double>(counts->baseline),
                                  static_cast<double>(counts->candidate)));
  };
  add("IR instructions", function.counts.ir);
  add("weighted cost", function.counts.weighted_cost);
  add("machine instructions", function.counts.machine);
  add("text bytes", function.counts.text_bytes);
  add("stack bytes", function.counts.stack_bytes);
  add("spills", function.counts.spills);
  if (const std::string note = function_note(function); !note.empty()) facts.push_back(printable(note));
  return fmt::format("{}\n{}\n", screen.paint("function " + printable(demangled(function.name)), Colour::bold),
                     fmt::join(facts, ", ")) +
         (function.blame ? blame_view(*function.blame, screen) : "") +
         coloured(function.blame || function.assembly_diff ? "Final IR:" : "", function.diff, screen) +
         coloured("Assembly:", function.assembly_diff, screen);
}

}  // namespace

std::string module_view(const ModuleResult& module, const Screen& screen) {
  if (module.failure) return printable(failure_text(module) + ": " + module.failure->message, true) + "\n";
  std::string text;
  for (const FunctionResult& function : module.functions) text += function_view(function, screen) + "\n";
  for (const GlobalResult& global : module.globals)
    text += coloured("global " + demangled(global.name) +
                         (global.only_in ? ", only in the " + name_of(*global.only_in) : ""),
                     global.diff, screen) +
            "\n";
  return text;
}

std::string pipeline_view(const std::vector<PipelineRow>& rows, bool both_sides, const Screen& screen) {
  std::vector<Row> table;
  Pair<std::map<std::string, int>> occurrences;
  std::string text;
  for (const PipelineRow& row : rows) {
    // The occurrence stands before the parameters, which are the first to be cut.
    const auto label = [&](const std::optional<std::string>& pass, std::map<std::string, int>& seen) -> std::string {
      if (!pass) return "";
      const std::string name = pass->substr(0, pass->find('<'));
      return fmt::format("{:{}}{}@{} {}", "", 2 * row.depth, name, ++seen[name], pass->substr(name.size()));
    };
    const Cell mark = mark_cell(row.mark);
    table.push_back({{label(row.baseline, occurrences.baseline), mark.colour},
                     mark,
                     {label(row.candidate, occurrences.candidate), mark.colour}});
    const std::string& own = table.back()[0].text;
    text += printable(own.substr(0, own.find_last_not_of(' ') + 1)) + "\n";
  }
  if (!both_sides) return text;
  const auto count = [&](Mark mark) { return std::ranges::count(rows, mark, &PipelineRow::mark); };
  return table_text(table, "nln", screen) + fmt::format("{} moved, {} added, {} dropped, {} changed\n",
                                                        count(Mark::moved_to), count(Mark::added), count(Mark::dropped),
                                                        count(Mark::changed));
}

}  // namespace pipediff
