#include "report/html_data.h"

#include <algorithm>
#include <memory>
#include <ranges>
#include <set>

#include "model/json.h"
#include "report/input_notes.h"
#include "report/measurements.h"
#include "report/movers.h"
#include "report/program_notes.h"
#include "report/reproduce.h"
#include "report/text.h"

namespace pipediff {
namespace {

constexpr size_t most_rows = 500;
constexpr size_t longest_name = 1000;
constexpr size_t longest_message = 8000;
constexpr size_t longest_diff = 200'000;

std::string shown_name(const std::string& symbol) { return clipped(printable(demangled(symbol)), longest_name); }

/// {"total": N, "rows": the first of them}
template <class Item, class JsonOf>
Json first_rows(const std::vector<Item>& items, JsonOf json_of) {
  Json rows = Json::array();
  for (const Item& item : items | std::views::take(most_rows)) rows.push_back(json_of(item));
  return {{"total", items.size()}, {"rows", std::move(rows)}};
}

Json cost_json(const CostRow& row, std::string_view unit) {
  Json json{{"name", clipped(cost_row_name(row), longest_name)},
            {"baseline", row.baseline},
            {"candidate", row.candidate},
            {"verdict", row.verdict},
            {"growth", growth_text(row.baseline, row.candidate)},
            {"interval", interval_text(row, unit)}};
  if (row.change_low && row.change_high) json["bounds"] = {*row.change_low, *row.change_high};
  return json;
}

Json costs_json(const CostReport& costs) {
  const auto row_json = [&](const CostRow& row) { return cost_json(row, costs.unit); };
  Json json{{"unit", costs.unit}, {"summary", cost_summary(costs)}, {"total", row_json(costs.total)}};
  for (const auto& [family, rows] : {std::pair("passes", &costs.passes),
                                     {"positions", &costs.positions},
                                     {"analyses", &costs.analyses},
                                     {"phases", &costs.phases},
                                     {"modules", &costs.modules},
                                     {"functions", &costs.functions}})
    json[family] = first_rows(*rows, row_json);
  return json;
}

Json finding_json(const Finding& finding) {
  Json json = finding;
  json["example"] = shown_name(finding.example_function);
  return json;
}

Json failure_json(const ModuleResult* module) {
  const std::string& message = module->failure->message;
  return {{"module", module->name},
          {"text", clipped(failure_text(*module), longest_name)},
          {"message", clipped(message.substr(0, message.find('\n')), longest_name)}};
}

Json comparison_json(const Comparison& comparison) {
  const auto as_it_is = [](const auto& item) { return Json(item); };

  Json json{{"name", comparison.name},
            {"baseline", comparison.baseline},
            {"candidate", comparison.candidate},
            {"llvm", comparison.llvm},
            {"verdict", comparison.verdict},
            {"summary", code_summary(comparison)},
            {"command", reproduce_command(comparison)},
            {"modules", comparison.modules.size()},
            {"functions", differing_functions(comparison)},
            {"lost_vector_loops", lost_vector_loops(comparison).size()},
            {"regressions", first_rows(comparison.regressions, as_it_is)},
            {"warnings", input_notes(comparison)},
            {"notes", first_rows(program_notes(comparison),
                                 [](const std::string& note) { return clipped(note, longest_name); })},
            {"findings", first_rows(comparison.findings, finding_json)},
            {"failures", first_rows(failed_modules(comparison), failure_json)},
            {"pipelines", comparison.pipelines},
            {"totals", Json::array()}};
  for (const Total& total : totals_of(comparison))
    json["totals"].push_back(Json::array({total.name, total.baseline, total.candidate, total.change, total.note}));
  if (comparison.time) json["cost"] = costs_json(*comparison.time);
  if (const auto& check = comparison.stored_baseline)
    json["stored"] = {
        {"summary", check->summary}, {"notes", check->notes}, {"news", first_rows(check->news, as_it_is)}};
  return json;
}

Json module_json(const Comparison& comparison, const MeasuredModule& measured, bool expect_same) {
  const ModuleResult& module = *measured.module;
  Json json{{"name", module.name},
            {"status", module.status},
            {"counts", module.counts},
            {"opcodes", module.opcodes},
            {"command", module_command(comparison, module, expect_same)},
            {"show", shell_command(repeat_arguments("show", comparison, module))}};
  if (module.functions_compared) json["differing"] = module.functions.size() + module.globals.size();
  if (module.failure)
    json["failure"] = {{"text", clipped(failure_text(module), longest_name)},
                       {"message", clipped(module.failure->message, longest_message)}};
  for (const Measurement& measurement : measured.measurements)
    if (measurement.cost) json["cost"] = cost_json(*measurement.cost, measurement.unit);
  return json;
}

/// A function, or else a global.
struct Symbol : Mover {
  const GlobalResult* global = nullptr;
};

/// Those that the first screen links to come first, so that they are the last to be left out.
std::vector<Symbol> ranked_symbols(const Comparison& comparison) {
  std::set<std::pair<std::string_view, std::string_view>> linked;
  for (const Finding& finding : comparison.findings) linked.emplace(finding.example_module, finding.example_function);
  if (comparison.stored_baseline)
    for (const News& news : comparison.stored_baseline->news | std::views::take(most_rows))
      if (news.symbol) linked.emplace(news.module, *news.symbol);
  std::vector<Symbol> symbols;
  for (const Mover& mover : function_movers(comparison)) symbols.push_back({mover});
  for (const ModuleResult& module : comparison.modules)
    for (const GlobalResult& global : module.globals) symbols.push_back({{&module}, &global});
  std::ranges::stable_partition(symbols, [&](const Symbol& symbol) {
    return linked.contains({symbol.module->name, symbol.function ? symbol.function->name : symbol.global->name});
  });
  return symbols;
}

// An array, as there may be very many: data.js names its members.
Json symbol_row(const Symbol& symbol) {
  if (const GlobalResult* global = symbol.global)
    return Json::array({symbol.module->name, global->name, shown_name(global->name),
                        global->only_in ? "global, only in the " + name_of(*global->only_in) : "global"});
  const FunctionResult& function = *symbol.function;
  const auto pair = [](const auto& counts) {
    return counts ? Json::array({counts->baseline, counts->candidate}) : Json();
  };
  return Json::array({symbol.module->name, function.name, shown_name(function.name),
                      clipped(function_note(function), longest_name), function.first_pass.value_or(""),
                      function.blame ? function.blame->change : "", pair(function.counts.ir),
                      pair(function.counts.weighted_cost), pair(function.counts.machine)});
}

Json symbol_details(const Symbol& symbol) {
  const auto cut = [](std::optional<LongText>& diff) {
    if (!diff) return;
    const std::string text = diff->str();
    diff = text.size() > longest_diff ? clipped(text, longest_diff) : text;
  };
  FunctionResult function = symbol.function ? *symbol.function : FunctionResult{.diff = symbol.global->diff};
  cut(function.diff);
  cut(function.assembly_diff);
  if (function.blame) {
    cut(function.blame->diff);
    function.blame->origin = shown_name(function.blame->origin);
    for (Hop& hop : function.blame->via) hop.function = shown_name(hop.function);
  }
  return function;
}

}  // namespace

std::string page_summary(const Report& report) {
  Json json{{"pipediff", report.pipediff},
            {"started", report.started},
            {"host", report.host_triple},
            {"trends", report.trends.value_or(std::vector<Trend>())},
            {"comparisons", Json::array()}};
  for (const Comparison& comparison : report.comparisons) json["comparisons"].push_back(comparison_json(comparison));
  return json_text(json, -1);
}

PageLists page_lists(const Comparison& comparison) {
  const auto modules = std::make_shared<std::vector<MeasuredModule>>(measured_modules(comparison));
  std::ranges::stable_sort(*modules, std::greater(), [](const MeasuredModule& measured) {
    return std::pair(is_failure(measured.module->status), measured.module->functions.size());
  });
  const auto symbols = std::make_shared<std::vector<Symbol>>(ranked_symbols(comparison));
  return {
      {"modules", modules->size(),
       [&comparison, modules, expect_same = expects_same(comparison)](size_t index) {
         return json_text(module_json(comparison, (*modules)[index], expect_same), -1);
       }},
      {"functions", symbols->size(), [symbols](size_t index) { return json_text(symbol_row((*symbols)[index]), -1); }},
      {"details", symbols->size(),
       [symbols](size_t index) { return json_text(symbol_details((*symbols)[index]), -1); }}};
}

}  // namespace pipediff
