#include "report/csv.h"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

#include "report/measurements.h"
#include "report/names.h"

namespace pipediff {
namespace {

std::string text_cell(std::string_view text) {
  std::string cell = plain_text(text);
  // A spreadsheet would take it for a formula, even in quotes.
  if (const size_t first = cell.find_first_not_of(' ');
      first != std::string::npos && first == cell.find_first_of("=+-@"))
    cell.insert(0, "'");
  return cell.find_first_of("\",;") == std::string::npos ? cell
                                                         : '"' + boost::replace_all_copy(cell, "\"", "\"\"") + '"';
}

std::string number_cell(std::optional<double> number) { return number ? fmt::format("{}", *number) : ""; }

struct Subject {
  std::string_view scope, module, name, status, pass;
};

void add_rows(const Sink& table, const Comparison& comparison, const Subject& subject,
              const std::vector<Measurement>& measurements) {
  const std::string start =
      fmt::format("{},{},{},{},{},{}", text_cell(comparison.name), subject.scope, text_cell(subject.module),
                  text_cell(subject.name), subject.status, text_cell(subject.pass));
  if (measurements.empty()) table(start + ",,,,,,,,\r\n");
  for (const auto& [metric, unit, value, cost] : measurements)
    table(fmt::format("{},{},{},{},{},{},{},{},{}\r\n", start, metric, text_cell(unit), value.baseline, value.candidate,
                      value.baseline > 0 ? number_cell(value.candidate / value.baseline) : "",
                      cost ? number_cell(cost->low) : "", cost ? number_cell(cost->high) : "",
                      cost ? name_of(cost->verdict) : ""));
}

void add_costs(const Sink& table, const Comparison& comparison, const CostReport& costs) {
  for (const CostRow& row : costs.phases)
    add_rows(table, comparison, {.scope = "phase", .name = row.name}, {measurement_of(costs, row)});
  for (const CostRow& row : costs.passes)
    add_rows(table, comparison, {.scope = text_cell(row.kind.value_or("pass")), .name = row.name},
             {measurement_of(costs, row)});
  for (const CostRow& row : costs.positions)
    add_rows(table, comparison, {.scope = "position", .name = row.name}, {measurement_of(costs, row)});
  for (const CostRow& row : costs.functions)
    add_rows(table, comparison, {"function", row.within.value_or(""), row.name}, {measurement_of(costs, row)});
}

}  // namespace

void write_csv_report(const Report& report, const Sink& table) {
  table("comparison,scope,module,name,status,pass,metric,unit,baseline,candidate,ratio,low,high,verdict\r\n");
  for (const Comparison& comparison : report.comparisons) {
    add_rows(table, comparison, {.scope = "total", .status = name_of(comparison.verdict)}, measurements_of(comparison));
    if (comparison.time) add_costs(table, comparison, *comparison.time);
    for (const auto& [module, measurements] : measured_modules(comparison)) {
      const std::string failed_pass = module->failure ? module->failure->pass.value_or("") : "";
      add_rows(table, comparison, {"module", module->name, "", name_of(module->status), failed_pass}, measurements);
      for (const FunctionResult& function : module->functions)
        add_rows(table, comparison,
                 {"function", module->name, function.name, "differs", function.first_pass.value_or("")},
                 measurements_of(function.counts));
      for (const GlobalResult& global : module->globals)
        add_rows(table, comparison, {"global", module->name, global.name, "differs"}, {});
    }
  }
}

}  // namespace pipediff
