#include "report/terminal.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <cmath>
#include <ranges>

#include "report/input_notes.h"
#include "report/measurements.h"
#include "report/movers.h"
#include "report/program_notes.h"
#include "report/text.h"

namespace pipediff {
namespace {

Colour colour_of(Verdict verdict) {
  switch (verdict) {
    case Verdict::same: return Colour::green;
    case Verdict::changed: return Colour::yellow;
    case Verdict::regressed: return Colour::red;
  }
  return Colour::plain;
}

Colour colour_of(CostVerdict verdict) {
  switch (verdict) {
    case CostVerdict::slower: return Colour::red;
    case CostVerdict::faster: return Colour::green;
    case CostVerdict::same: return Colour::plain;
    case CostVerdict::inconclusive: return Colour::faint;
  }
  return Colour::plain;
}

Row heading(const std::vector<std::string>& titles) {
  Row row;
  for (const std::string& title : titles) row.push_back({title, row.empty() ? Colour::bold : Colour::faint});
  return row;
}

std::string counts_text(const std::optional<Pair<int64_t>>& counts) {
  return counts ? grouped(counts->baseline) + " → " + grouped(counts->candidate) : "";
}

std::string cost_change_text(const Counts& counts) {
  const auto& cost = counts.weighted_cost;
  return cost ? growth_text(cost->baseline, cost->candidate) : "";
}

class ComparisonText {
 public:
  ComparisonText(const Comparison& comparison, const Screen& screen, size_t rows)
      : comparison_(comparison), screen_(screen), rows_(rows) {}

  std::string text() && {
    add_verdict();
    add_failures();
    add_findings();
    add_totals();
    if (comparison_.time) add_costs(*comparison_.time);
    add_modules();
    add_functions();
    return std::move(text_);
  }

 private:
  void add_line(std::string_view line, Colour colour = Colour::plain) {
    text_ += "  " + screen_.paint(printable(line), colour) + "\n";
  }

  void add_table(const std::vector<Row>& rows, std::string_view alignment) {
    if (rows.size() > 1) text_ += "\n" + table_text(rows, alignment, screen_);
  }

  void add_remainder(size_t total, size_t shown) {
    if (total > shown)
      add_line(fmt::format("and {} more; --json has them all", grouped(static_cast<int64_t>(total - shown))),
               Colour::faint);
  }

  void add_verdict() {
    text_ +=
        fmt::format("{}  {} → {}\n",
                    screen_.paint(boost::to_upper_copy(name_of(comparison_.verdict)), colour_of(comparison_.verdict)),
                    printable(comparison_.baseline), screen_.paint(printable(comparison_.candidate), Colour::bold));
    for (const Regression& regression : comparison_.regressions | std::views::take(rows_))
      add_line("✗ " + regression.message, Colour::red);
    add_remainder(comparison_.regressions.size(), rows_);
    add_line(code_summary(comparison_));
    for (const std::string& note : input_notes(comparison_)) add_line(note, Colour::yellow);
    if (comparison_.time) add_line(cost_summary(*comparison_.time));
    const std::vector<std::string> notes = program_notes(comparison_);
    for (const std::string& note : notes | std::views::take(3 * rows_)) add_line(clipped(note, 2 * screen_.width));
    const std::vector<Mover> lost = lost_vector_loops(comparison_);
    if (lost.empty()) return;
    const std::string others = lost.size() > 1 ? " and in " + counted(std::ssize(lost) - 1, "other function") : "";
    add_line(fmt::format("A loop is no longer vectorised in {} ({}){}.", clipped(demangled(lost[0].function->name), 40),
                         lost[0].module->name, others),
             Colour::yellow);
  }

  void add_failures() {
    const std::vector<const ModuleResult*> failed = failed_modules(comparison_);
    if (!failed.empty()) text_ += "\n";
    for (const ModuleResult* module : failed | std::views::take(2 * rows_)) {
      add_line(module->name + ": " + failure_text(*module), Colour::red);
      const std::string& message = module->failure->message;
      add_line("  " + clipped(message.substr(0, message.find('\n')), 3 * screen_.width));
    }
    add_remainder(failed.size(), 2 * rows_);
  }

  void add_findings() {
    std::vector<Row> rows{
        heading({"Findings", "the candidate has", "functions", "weighted cost", "instructions", "smallest example"})};
    for (const Finding& finding : comparison_.findings | std::views::take(2 * rows_))
      rows.push_back(
          {{finding.pass, Colour::cyan},
           {finding.change},
           {grouped(finding.functions)},
           {finding.stage == Stage::ir ? large_number(finding.weighted_cost_change, true) : ""},
           {fmt::format("{:+}{}", finding.instructions_change, finding.stage == Stage::ir ? "" : " machine")},
           {finding.example_module + ": " + demangled(finding.example_function)}});
    add_table(rows, "nlrrrn");
    add_remainder(comparison_.findings.size(), 2 * rows_);
  }

  void add_totals() {
    std::vector<Row> rows{heading({"Totals", "baseline", "candidate", "change", ""})};
    for (const Total& total : totals_of(comparison_))
      rows.push_back({{total.name}, {total.baseline}, {total.candidate}, {total.change}, {total.note, Colour::faint}});
    add_table(rows, "lrrrn");
  }

  void add_costs(const CostReport& costs) {
    std::vector<Row> rows;
    std::vector<std::string> shown;
    const auto runs_once = [&](const CostRow& first) {
      const std::string second = first.name.substr(0, first.name.find('@')) + "@2";
      return std::ranges::none_of(costs.positions, [&](const CostRow& row) { return row.name.starts_with(second); });
    };
    const auto add_section = [&](const char* title, const std::vector<CostRow>& all, size_t most, bool only_verdicts) {
      std::vector<const CostRow*> movers = cost_movers(all);
      if (only_verdicts)
        std::erase_if(movers, [](const CostRow* row) {
          return row->verdict != CostVerdict::slower && row->verdict != CostVerdict::faster;
        });
      // A pass that runs once has said it all.
      std::erase_if(movers, [&](const CostRow* row) {
        return std::ranges::count(shown, row->name.substr(0, row->name.find("@1"))) != 0 && runs_once(*row);
      });
      if (movers.empty()) return;
      for (const CostRow* row : movers | std::views::take(most)) shown.push_back(row->name);
      rows.push_back(rows.empty() ? heading({title, "baseline", "change", "", "95% interval"}) : heading({title}));
      for (const CostRow* row : movers | std::views::take(most))
        rows.push_back({{cost_row_name(*row)},
                        {cost_text(row->baseline, costs.unit)},
                        {cost_text(row->candidate - row->baseline, costs.unit, true)},
                        {growth_text(row->baseline, row->candidate)},
                        {interval_text(*row, costs.unit)},
                        {name_of(row->verdict), colour_of(row->verdict)}});
    };
    add_section("Cost by pass", costs.passes, rows_, false);
    if (costs.phases.size() > 1) add_section("by phase", costs.phases, costs.phases.size(), costs.phases.size() == 2);
    add_section("by position", costs.positions, rows_ / 2, true);
    if (costs.modules.size() > 1) add_section("by module", costs.modules, rows_ / 2, true);
    add_section("by function", costs.functions, rows_ / 2, true);
    add_table(rows, "nrrrll");
  }

  void add_modules() {
    if (comparison_.modules.size() < 2) return;
    std::vector<Row> rows{heading({"Modules", "functions that differ", "IR instructions", "weighted cost"})};
    const std::vector<const ModuleResult*> movers = module_movers(comparison_);
    for (const ModuleResult* module : movers | std::views::take(rows_ - 1))
      rows.push_back({{module->name},
                      {grouped(std::ssize(module->functions))},
                      {counts_text(module->counts.ir)},
                      {cost_change_text(module->counts)}});
    add_table(rows, "nrrr");
  }

  void add_functions() {
    std::vector<Row> rows{heading({"Functions", "module", "instructions", "weighted cost", ""})};
    const std::vector<Mover> movers = function_movers(comparison_);
    for (const auto& [module, function] : movers | std::views::take(rows_))
      rows.push_back({{demangled(function->name)},
                      {module->name},
                      {counts_text(function->stage == Stage::ir ? function->counts.ir : function->counts.machine)},
                      {cost_change_text(function->counts)},
                      {function_note(*function), Colour::cyan}});
    add_table(rows, "nnrrn");

    const auto differing = std::ranges::find(comparison_.modules, Status::differs, &ModuleResult::status);
    if (differing == comparison_.modules.end()) return;
    std::vector<std::string> command =
        repeat_arguments("show", comparison_, movers.empty() ? *differing : *movers[0].module);
    if (!movers.empty()) command.insert(command.end(), {"-f", movers[0].function->name});
    add_line("See it: " + shell_command(command), Colour::faint);
  }

  const Comparison& comparison_;
  const Screen& screen_;
  size_t rows_;
  std::string text_;
};

}  // namespace

std::string terminal_report(const Report& report, const Screen& screen) {
  std::string text;
  if (report.comparisons.size() > 1) {
    std::vector<Row> rows;
    for (const Comparison& comparison : report.comparisons) {
      Row& row =
          rows.emplace_back(Row{{boost::to_upper_copy(name_of(comparison.verdict)), colour_of(comparison.verdict)},
                                {comparison.name, Colour::bold},
                                {counted(differing_functions(comparison), "function") + " differing"}});
      if (const auto& costs = comparison.time)
        row.insert(row.end(), {{"cost " + growth_text(costs->total.baseline, costs->total.candidate)},
                               {interval_text(costs->total, costs->unit)},
                               {name_of(costs->total.verdict), colour_of(costs->total.verdict)}});
    }
    text = table_text(rows, "lnrlll", screen);
  }
  for (const Comparison& comparison : report.comparisons)
    text +=
        (text.empty() ? "" : "\n") + ComparisonText(comparison, screen, report.comparisons.size() > 1 ? 3 : 4).text();
  return text;
}

}  // namespace pipediff
