#include "report/junit.h"

#include <fmt/core.h>

#include <boost/algorithm/string/replace.hpp>
#include <pugixml.hpp>
#include <ranges>
#include <sstream>

#include "report/measurements.h"
#include "report/movers.h"
#include "report/names.h"
#include "report/reproduce.h"
#include "report/text.h"

namespace pipediff {
namespace {

constexpr size_t listed_rows = 5;
constexpr size_t longest_message = 2000;

struct Case {
  std::string name;
  const char* outcome = nullptr;  ///< "failure", "error" or "skipped"; none for a pass.
  std::string message, details;
  std::optional<double> seconds;
};

void fail_for(Case& test, const std::string& regressions) {
  if (regressions.empty()) return;
  test.outcome = "failure";
  if (!test.message.empty()) test.details.insert(0, test.message + "\n");
  test.message = regressions;
}

std::string module_details(const ModuleResult& module) {
  if (module.failure) return clipped(plain_text(module.failure->message, true), longest_message) + "\n";
  std::string text;
  for (const FunctionResult& function : module.functions | std::views::take(listed_rows)) {
    const std::string note = function_note(function);
    text += clipped(plain_text(demangled(function.name)), 200) + (note.empty() ? "" : ": " + note) + "\n";
  }
  return text;
}

Case module_case(const MeasuredModule& measured, const std::string& regressions) {
  const ModuleResult& module = *measured.module;
  Case test{.name = module.name, .details = module_details(module)};
  if (const Measurement* time = measured.find("compile_time")) test.seconds = time->value.candidate;
  if (is_failure(module.status)) {
    // A failure that is no regression still leaves nothing to compare, which must not look like a pass.
    test.outcome = module.status == Status::unreadable ? "error" : "skipped";
    test.message = module.failure ? failure_text(module) : name_of(module.status);
  } else if (module.status == Status::differs) {
    test.message = fmt::format("differs in {} and {}", counted(std::ssize(module.functions), "function"),
                               counted(std::ssize(module.globals), "global"));
  }
  fail_for(test, regressions);
  return test;
}

Case totals_case(const Comparison& comparison, const std::string& regressions) {
  Case test{.name = "totals", .details = code_summary(comparison) + "\n"};
  if (const auto& costs = comparison.time) {
    test.message = cost_summary(*costs);
    if (costs->total.verdict == CostVerdict::inconclusive) test.outcome = "skipped";
    const std::vector<const CostRow*> movers = cost_movers(costs->passes);
    for (const CostRow* row : movers | std::views::take(listed_rows))
      test.details += fmt::format("{}: {}, {} {}\n", cost_row_name(*row), name_of(row->verdict),
                                  growth_text(row->baseline, row->candidate), interval_text(*row, costs->unit));
  }
  fail_for(test, regressions);
  if (test.outcome != nullptr) test.details += "Reproduce: " + reproduce_command(comparison) + "\n";
  return test;
}

std::vector<Case> cases_of(const Comparison& comparison) {
  std::map<std::string, std::string> regressions;
  const auto join = [](std::string& list, const std::string& more) { list += (list.empty() ? "" : "; ") + more; };
  for (const Regression& regression : comparison.regressions)
    join(regressions[regression.module.value_or("")], regression.message);
  const bool expect_same = expects_same(comparison);
  std::vector<Case> cases;
  for (const MeasuredModule& measured : measured_modules(comparison)) {
    const auto own = regressions.extract(measured.module->name);
    Case& test = cases.emplace_back(module_case(measured, own ? own.mapped() : ""));
    if (test.outcome != nullptr)
      test.details += "Reproduce: " + module_command(comparison, *measured.module, expect_same) + "\n";
  }
  std::string others;
  for (const auto& [module, messages] : regressions) join(others, messages);
  cases.push_back(totals_case(comparison, others));
  return cases;
}

void add_suite(pugi::xml_node suites, const std::string& name, const std::vector<Case>& cases) {
  pugi::xml_node suite = suites.append_child("testsuite");
  const auto count = [&](std::string_view outcome) {
    return std::ranges::count_if(cases, [&](const Case& test) { return test.outcome && test.outcome == outcome; });
  };
  suite.append_attribute("name") = name.c_str();
  suite.append_attribute("tests") = cases.size();
  suite.append_attribute("failures") = count("failure");
  suite.append_attribute("errors") = count("error");
  suite.append_attribute("skipped") = count("skipped");
  UniqueNames unique;
  for (const Case& test : cases) {
    pugi::xml_node node = suite.append_child("testcase");
    node.append_attribute("classname") = ("pipediff." + name).c_str();
    node.append_attribute("name") = unique(test.name).c_str();
    if (test.seconds) node.append_attribute("time") = fmt::format("{:.6f}", *test.seconds).c_str();
    if (test.message.empty() && test.details.empty()) continue;
    pugi::xml_node note = node.append_child(test.outcome ? test.outcome : "system-out");
    const std::string message = clipped(plain_text(test.message), longest_message);
    if (test.outcome) note.append_attribute("message") = message.c_str();
    note.text() = ((message.empty() ? "" : message + "\n") + plain_text(test.details, true)).c_str();
  }
}

}  // namespace

std::string junit_report(const Report& report) {
  pugi::xml_document document;
  pugi::xml_node declaration = document.append_child(pugi::node_declaration);
  declaration.append_attribute("version") = "1.0";
  declaration.append_attribute("encoding") = "UTF-8";
  const pugi::xml_node suites = document.append_child("testsuites");
  UniqueNames unique;
  // Jenkins splits a class name at its last dot.
  for (const Comparison& comparison : report.comparisons)
    add_suite(suites, unique(boost::replace_all_copy(comparison.name, ".", "_")), cases_of(comparison));
  std::ostringstream text;
  document.save(text, "  ");
  return std::move(text).str();
}

}  // namespace pipediff
