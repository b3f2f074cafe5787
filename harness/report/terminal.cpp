#include "report/terminal.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <cmath>
#include <ranges>

#include "report/input_notes.h"
#include "report/measurements.h"
#include "report/movers.h"
#include "report/news_text.h"
#include "report/program_notes.h"
#include "report/reproduce.h"
#include "report/text.h"

namespace pipediff {
namespace {

constexpr size_t screen_lines = 50;

size_t lines_in(std::string_view text) { return std::ranges::count(text, '\n'); }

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
    add_notes();
    if (!failed_modules(comparison_).empty()) text_ += "\n";
    add_failures(2 * rows_);
    add_findings();
    add_totals();
    if (comparison_.time) add_costs(*comparison_.time);
    add_modules();
    add_functions();
    add_show_command();
    return std::move(text_);
  }

  /// All that makes it a regression, then the rest in order of weight, until there are `most_lines`.
  std::string brief(size_t most_lines) && {
    text_ = fmt::format("{}  {}\n", screen_.paint(printable(comparison_.name), Colour::bold),
                        screen_.paint(printable(comparison_.baseline + " → " + comparison_.candidate), Colour::faint));
    const bool regressed = comparison_.verdict == Verdict::regressed;
    if (regressed) add_brief_regressions();
    const size_t kept = std::max(most_lines, lines_in(text_));
    if (const auto& check = comparison_.stored_baseline; check && !regressed)
      text_ += baseline_check_text(*check, screen_);
    add_code_summary();
    add_failures(1);
    add_brief_movers();
    add_notes();
    add_show_command();
    while (lines_in(text_) > kept) text_.erase(text_.rfind('\n', text_.size() - 2) + 1);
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
    add_code_summary();
    if (comparison_.time) add_line(cost_summary(*comparison_.time));
  }

  void add_code_summary() {
    add_line(code_summary(comparison_));
    for (const std::string& note : input_notes(comparison_)) add_line(note, Colour::yellow);
  }

  void add_brief_regressions() {
    const auto& check = comparison_.stored_baseline;
    std::vector<Regression> own = comparison_.regressions;
    // The baseline's news tells of these, each with its command.
    std::erase_if(own, [&](const Regression& regression) {
      return check && (regression.kind == RegressionKind::baseline || regression.kind == RegressionKind::failure);
    });
    for (const Regression& regression : own | std::views::take(rows_)) add_line("✗ " + regression.message, Colour::red);
    add_remainder(own.size(), rows_);
    if (!own.empty() && own.size() == comparison_.regressions.size() && own[0].kind != RegressionKind::history)
      add_line("  " + reproduce_command(comparison_), Colour::faint);
    if (check) text_ += baseline_check_text(*check, screen_);
  }

  void add_brief_movers() {
    const auto add_list = [&](std::string_view title, const std::vector<std::string>& items) {
      if (!items.empty())
        add_line(clipped(fmt::format("{}: {}.", title, fmt::join(items | std::views::take(rows_), ", ")),
                         screen_.width - 2));
    };
    std::vector<std::string> totals, findings, passes;
    for (const Total& total : totals_of(comparison_))
      if (total.baseline != total.candidate) totals.push_back(total.name + " " + total.change);
    for (const Finding& finding : comparison_.findings)
      findings.push_back(fmt::format("{} in {} ({})", finding.change, finding.pass, grouped(finding.functions)));
    if (const auto& costs = comparison_.time)
      for (const CostRow* row : cost_movers(costs->passes))
        if (row->verdict != CostVerdict::inconclusive)
          passes.push_back(cost_row_name(*row) + " " + cost_text(row->candidate - row->baseline, costs->unit, true));
    add_list("Totals", totals);
    add_list("Findings", findings);
    add_list("Cost by pass", passes);
  }

  void add_notes() {
    const std::vector<std::string> notes = program_notes(comparison_);
    for (const std::string& note : notes | std::views::take(3 * rows_)) add_line(clipped(note, 2 * screen_.width));
    const std::vector<Mover> lost = lost_vector_loops(comparison_);
    if (lost.empty()) return;
    const std::string others = lost.size() > 1 ? " and in " + counted(std::ssize(lost) - 1, "other function") : "";
    add_line(fmt::format("A loop is no longer vectorised in {} ({}){}.", clipped(demangled(lost[0].function->name), 40),
                         lost[0].module->name, others),
             Colour::yellow);
  }

  void add_failures(size_t most) {
    const std::vector<const ModuleResult*> failed = failed_modules(comparison_);
    for (const ModuleResult* module : failed | std::views::take(most)) {
      add_line(module->name + ": " + failure_text(*module), Colour::red);
      const std::string& message = module->failure->message;
      add_line("  " + clipped(message.substr(0, message.find('\n')), 3 * screen_.width));
    }
    add_remainder(failed.size(), most);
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
  }

  void add_show_command() {
    const std::vector<Mover> movers = function_movers(comparison_);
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

std::string verdict_table(const Report& report, const Screen& screen) {
  std::vector<Row> rows;
  for (const Comparison& comparison : report.comparisons) {
    const auto failed = std::ssize(failed_modules(comparison));
    Row& row = rows.emplace_back(Row{{boost::to_upper_copy(name_of(comparison.verdict)), colour_of(comparison.verdict)},
                                     {comparison.name, Colour::bold},
                                     {counted(differing_functions(comparison), "function") + " differing" +
                                      (failed > 0 ? ", " + counted(failed, "failure") : "")}});
    if (const auto& costs = comparison.time)
      row.insert(row.end(), {{"cost " + growth_text(costs->total.baseline, costs->total.candidate)},
                             {interval_text(costs->total, costs->unit)},
                             {name_of(costs->total.verdict), colour_of(costs->total.verdict)}});
  }
  return table_text(rows, "lnrlll", screen);
}

/// What sets this run apart from a plain one.
std::string run_notes(const Report& report, const Screen& screen) {
  std::string text;
  const auto add = [&](const std::string& note) { text += screen.paint(note, Colour::yellow) + "\n"; };
  if (report.shard)
    add(fmt::format("This is shard {} of {}. Budgets for time and for totals are left to `pipediff merge`.",
                    report.shard->index, report.shard->count));
  int64_t resumed = 0;
  int64_t all = 0;
  for (const Comparison& comparison : report.comparisons) {
    resumed += comparison.resumed_modules.value_or(0);
    all += std::ssize(comparison.modules);
  }
  if (resumed > 0)
    add(fmt::format("This run resumed one that was killed, which had finished {} of its {}.", grouped(resumed),
                    counted(all, "module")));
  return text.empty() ? text : "\n" + text;
}

std::string brief_report(const Report& report, const Screen& screen) {
  std::vector<const Comparison*> waiting;
  waiting.reserve(report.comparisons.size());
  for (const Comparison& comparison : report.comparisons) waiting.push_back(&comparison);
  std::ranges::stable_partition(waiting, [](const Comparison* one) { return one->verdict == Verdict::regressed; });
  std::string text = verdict_table(report, screen);
  const std::string end = "\n" + screen.paint("--details prints the tables of each comparison.", Colour::faint) + "\n" +
                          run_notes(report, screen);
  for (size_t left = waiting.size(); const Comparison* comparison : waiting) {
    const size_t share = (screen_lines - std::min(screen_lines, lines_in(text) + lines_in(end))) / left--;
    // A blank line and a heading alone would add nothing to the table.
    if (share > 2 || comparison->verdict == Verdict::regressed)
      text += "\n" + ComparisonText(*comparison, screen, 3).brief(std::max<size_t>(share, 1) - 1);
  }
  return text + end;
}

}  // namespace

std::string detailed_report(const Report& report, const Screen& screen) {
  const bool several = report.comparisons.size() > 1;
  std::string text = several ? verdict_table(report, screen) : "";
  for (const Comparison& comparison : report.comparisons)
    text += (text.empty() ? "" : "\n") + ComparisonText(comparison, screen, several ? 3 : 4).text();
  return text + news_text(report, screen) + run_notes(report, screen);
}

std::string terminal_report(const Report& report, const Screen& screen) {
  const std::string detailed = detailed_report(report, screen);
  return report.comparisons.size() < 2 || lines_in(detailed) <= screen_lines ? detailed : brief_report(report, screen);
}

}  // namespace pipediff
