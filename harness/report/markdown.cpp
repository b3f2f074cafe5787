#include "report/markdown.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <ranges>

#include "report/input_notes.h"
#include "report/measurements.h"
#include "report/movers.h"
#include "report/names.h"
#include "report/program_notes.h"
#include "report/reproduce.h"
#include "report/text.h"

namespace pipediff {
namespace {

// GitHub takes 65,536 characters. The rest is for whatever a workflow adds.
constexpr size_t most_bytes = 64'000;
constexpr size_t longest_name = 100;
constexpr size_t longest_sentence = 500;
constexpr size_t longest_block = 3000;

using Cells = std::vector<std::string>;

std::string fence_for(std::string_view text, size_t least) {
  std::string fence(least, '`');
  while (text.find(fence) != std::string_view::npos) fence += '`';
  return fence;
}

/// Only in a code span does GitHub leave `@name`, `#12` and addresses alone.
std::string code(std::string_view name) {
  const std::string text = clipped(plain_text(name), longest_name);
  const std::string fence = fence_for(text, 1);
  return text.empty() ? "" : fmt::format("{0}{1}{2}{1}{0}", fence, fence.size() > 1 ? " " : "", text);
}

std::string escaped(std::string_view text) {
  std::string safe;
  for (const char letter : text) {
    if (std::string_view("\\`*_[]<>&~#!$").find(letter) != std::string_view::npos) safe += '\\';
    safe += letter;
    if (letter == '@' || letter == '#') safe += "<!---->";  // Splits a mention or a reference, unseen.
  }
  return safe;
}

std::string prose(std::string_view text) { return escaped(clipped(plain_text(text), longest_sentence)); }

std::string block(std::string_view language, std::string_view content) {
  const std::string text = plain_text(content, true);
  return fmt::format("\n{0}{1}\n{2}{3}{0}\n", fence_for(text, 3), language, text, text.ends_with('\n') ? "" : "\n");
}

std::string table_line(const Cells& cells) {
  std::string line = "|";
  for (const std::string& cell : cells) line += " " + boost::replace_all_copy(cell, "|", "\\|") + " |";
  return line + "\n";
}

/// `alignment` has 'l' or 'r' for each column.
std::string table_head(const Cells& titles, std::string_view alignment) {
  std::string text = "\n" + table_line(titles) + "|";
  for (const char side : alignment) text += side == 'r' ? " --: |" : " :-- |";
  return text + "\n";
}

std::string remainder(size_t total, size_t shown) {
  return total > shown ? fmt::format("\n*and {} more*\n", grouped(static_cast<int64_t>(total - shown))) : "";
}

std::string verdict_text(Verdict verdict) {
  switch (verdict) {
    case Verdict::same: return "🟢 same";
    case Verdict::changed: return "🟡 changed";
    case Verdict::regressed: return "🔴 regressed";
  }
  return "";
}

std::string change_text(const std::optional<Pair<int64_t>>& counts) {
  return counts ? grouped(counts->baseline) + " → " + grouped(counts->candidate) : "";
}

class Section {
 public:
  Section(const Comparison& comparison, size_t rows) : comparison_(comparison), rows_(rows) {}

  std::string text() && {
    add_verdict();
    add_failures();
    add_table({"Finding", "The candidate has", "Functions", "Smallest example"}, "llrl", comparison_.findings,
              [](const Finding& finding) -> Cells {
                return {code(finding.pass), prose(finding.change), grouped(finding.functions),
                        code(demangled(finding.example_function)) + " in " + code(finding.example_module)};
              });
    if (const std::string command = reproduce_command(comparison_);
        !command.empty() && comparison_.verdict != Verdict::same)
      text_ += "\nTo reproduce it:\n" + block("sh", command);
    text_ += "\n<details><summary>Figures</summary>\n";
    add_table({"Total", "Baseline", "Candidate", "Change"}, "lrrr", totals_of(comparison_),
              [](const Total& total) -> Cells { return {total.name, total.baseline, total.candidate, total.change}; });
    if (comparison_.time) add_costs(*comparison_.time);
    add_functions();
    return std::move(text_) + "\n</details>\n";
  }

 private:
  template <class Item, class CellsOf>
  void add_table(const Cells& titles, std::string_view alignment, const std::vector<Item>& items, CellsOf cells_of) {
    if (items.empty()) return;
    text_ += table_head(titles, alignment);
    for (const Item& item : items | std::views::take(rows_)) text_ += table_line(cells_of(item));
    text_ += remainder(items.size(), rows_);
  }

  void add_verdict() {
    text_ += fmt::format("\n### {}: {} → {}\n\n", verdict_text(comparison_.verdict), code(comparison_.baseline),
                         code(comparison_.candidate));
    for (const Regression& regression : comparison_.regressions | std::views::take(rows_))
      text_ += "- ❌ " + prose(regression.message) + "\n";
    text_ += remainder(comparison_.regressions.size(), rows_) + "\n" + prose(code_summary(comparison_)) + "\n";
    for (const std::string& note : input_notes(comparison_)) text_ += "\n" + prose(note) + "\n";
    if (comparison_.time) text_ += "\n" + prose(cost_summary(*comparison_.time)) + "\n";
    const std::vector<std::string> notes = program_notes(comparison_);
    for (const std::string& note : notes | std::views::take(rows_)) text_ += "\n" + prose(note) + "\n";
    text_ += remainder(notes.size(), rows_);
    if (const std::vector<Mover> lost = lost_vector_loops(comparison_); !lost.empty())
      text_ += fmt::format("\nA loop is no longer vectorised in {}, such as {}.\n",
                           counted(std::ssize(lost), "function"), code(demangled(lost[0].function->name)));
    if (!comparison_.stored_baseline) return;
    const BaselineCheck& check = *comparison_.stored_baseline;
    text_ += "\n" + prose(check.summary) + "\n";
    for (const std::string& note : check.notes | std::views::take(rows_)) text_ += "\n" + prose(note) + "\n";
    add_table({"Against the stored baseline", "What happened"}, "ll", check.news,
              [](const News& news) -> Cells { return {name_of(news.kind), prose(news.message)}; });
  }

  void add_failures() {
    const std::vector<const ModuleResult*> failed = failed_modules(comparison_);
    add_table({"Module", "Failure", "Message"}, "lll", failed, [](const ModuleResult* module) -> Cells {
      const std::string& message = module->failure->message;
      return {code(module->name), prose(failure_text(*module)), code(message.substr(0, message.find('\n')))};
    });
  }

  void add_costs(const CostReport& costs) {
    add_table({"Pass", "Baseline", "Change", "", "95% interval", "Verdict"}, "lrrrll", cost_movers(costs.passes),
              [&](const CostRow* row) -> Cells {
                return {code(cost_row_name(*row)),
                        cost_text(row->baseline, costs.unit),
                        cost_text(row->candidate - row->baseline, costs.unit, true),
                        growth_text(row->baseline, row->candidate),
                        interval_text(*row, costs.unit),
                        name_of(row->verdict)};
              });
  }

  void add_functions() {
    const std::vector<Mover> movers = function_movers(comparison_);
    add_table({"Function", "Module", "Instructions", "Notes"}, "llrl", movers, [](const Mover& mover) -> Cells {
      const FunctionResult& function = *mover.function;
      return {code(demangled(function.name)), code(mover.module->name),
              change_text(function.stage == Stage::ir ? function.counts.ir : function.counts.machine),
              code(function_note(function))};
    });
    for (const Finding& finding : comparison_.findings | std::views::take(rows_ / 3)) {
      const auto example = std::ranges::find_if(movers, [&](const Mover& mover) {
        return mover.function->name == finding.example_function && mover.module->name == finding.example_module;
      });
      if (example == movers.end() || !example->function->blame) continue;
      if (const Blame& blame = *example->function->blame; blame.diff)
        text_ += fmt::format("\nAfter {} in {}:\n{}", code(blame.position), code(demangled(blame.origin)),
                             block("diff", clipped(blame.diff->str(), longest_block)));
    }
  }

  const Comparison& comparison_;
  size_t rows_;
  std::string text_;
};

std::string overview(const std::vector<const Comparison*>& comparisons) {
  constexpr size_t most_rows = 40;
  std::string text = table_head({"Verdict", "Comparison", "Functions that differ", "Compile cost"}, "llrl");
  for (const Comparison* comparison : comparisons | std::views::take(most_rows)) {
    const auto& costs = comparison->time;
    text += table_line({verdict_text(comparison->verdict), code(comparison->name),
                        grouped(differing_functions(*comparison)),
                        costs ? fmt::format("{}, {} {}", name_of(costs->total.verdict),
                                            growth_text(costs->total.baseline, costs->total.candidate),
                                            interval_text(costs->total, costs->unit))
                              : ""});
  }
  return text + remainder(comparisons.size(), most_rows);
}

}  // namespace

std::string markdown_report(const Report& report) {
  std::vector<const Comparison*> comparisons;
  comparisons.reserve(report.comparisons.size());
  for (const Comparison& comparison : report.comparisons) comparisons.push_back(&comparison);
  std::ranges::stable_partition(comparisons, [](const Comparison* one) { return one->verdict == Verdict::regressed; });
  const std::string start = "## pipediff\n" + (comparisons.size() > 1 ? overview(comparisons) : "");

  // Shorter tables first; only then fewer comparisons.
  std::string text;
  size_t shown = 0;
  for (const size_t rows : {10, 5, 2}) {
    text = start;
    for (shown = 0; shown < comparisons.size(); ++shown) {
      const std::string section = Section(*comparisons[shown], rows).text();
      if (text.size() + section.size() > most_bytes) break;
      text += section;
    }
    if (shown == comparisons.size()) return text;
  }
  return fmt::format("{}\n*Left out for length: the details of {}. The HTML report has them.*\n", text,
                     counted(static_cast<int64_t>(comparisons.size() - shown), "comparison"));
}

}  // namespace pipediff
