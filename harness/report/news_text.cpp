#include "report/news_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>

#include "report/text.h"

namespace pipediff {
namespace {

constexpr size_t shown_news = 5;

std::string summary_of(const Comparison& comparison, const BaselineCheck& check) {
  const std::set<std::string> unchecked(check.unchecked.begin(), check.unchecked.end());
  std::map<NewsKind, int64_t> kinds;
  int64_t excused = 0;
  for (const News& news : check.news)
    ++(news.regression || (news.kind > NewsKind::grew && !unchecked.contains(news.module)) ? kinds[news.kind]
                                                                                           : excused);
  std::vector<std::string> parts;
  if (excused == 0 && !kinds.contains(NewsKind::appeared) && !kinds.contains(NewsKind::grew))
    parts.emplace_back("nothing new");
  static constexpr std::array words{"new", "grown", "changed", "smaller", "fixed"};
  for (const auto& [kind, count] : kinds)
    parts.push_back(fmt::format("{} {}", grouped(count), words.at(static_cast<size_t>(kind))));
  parts.push_back(grouped(check.known) + " known");
  if (excused > 0) parts.push_back(grouped(excused) + " unlike the baseline but not judged");
  return fmt::format("Against the baseline: {}{}.", fmt::join(parts, ", "),
                     unchecked.empty() ? ""
                                       : fmt::format("; it is not comparable for {} of {}", unchecked.size(),
                                                     counted(std::ssize(comparison.modules), "module")));
}

std::string line(std::string_view text, const Screen& screen, Colour colour = Colour::plain) {
  return "  " + screen.paint(printable(text), colour) + "\n";
}

}  // namespace

std::string baseline_check_text(const BaselineCheck& check, const Screen& screen) {
  std::string text = line(check.summary, screen);
  for (const std::string& note : check.notes) text += line(note, screen, Colour::yellow);
  const std::set<std::string> unchecked(check.unchecked.begin(), check.unchecked.end());
  for (const bool regressions : {true, false}) {
    size_t count = 0;
    for (const News& news : check.news) {
      if (news.regression != regressions || (!regressions && unchecked.contains(news.module)) || ++count > shown_news)
        continue;
      if (regressions)
        text += line("✗ " + news.message, screen, Colour::red);
      else if (news.kind >= NewsKind::shrank)
        text += line("✓ " + news.message, screen, Colour::green);
      else
        text += line("· " + news.message, screen);
      if (regressions && news.reproducer) text += line("  " + *news.reproducer, screen, Colour::faint);
    }
    if (count > shown_news)
      text += line(fmt::format("and {} more; --json has them all", count - shown_news), screen, Colour::faint);
  }
  return text;
}

void describe_news(Comparison& comparison) {
  BaselineCheck& check = comparison.stored_baseline.value();
  check.summary = summary_of(comparison, check);
  std::map<std::string_view, const ModuleResult*> modules;
  for (const ModuleResult& module : comparison.modules) modules[module.name] = &module;
  for (News& news : check.news) {
    if (news.kind == NewsKind::fixed) continue;
    std::vector<std::string> command =
        repeat_arguments(news.symbol ? "show" : "ab", comparison, *modules.at(news.module));
    if (news.symbol)
      command.push_back("--function=" + *news.symbol);
    else
      command.emplace_back("--measure=none");
    news.reproducer = shell_command(command);
  }
}

std::string news_text(const Report& report, const Screen& screen) {
  std::string text;
  for (const Comparison& comparison : report.comparisons)
    if (const auto& check = comparison.stored_baseline)
      text += fmt::format("\n{}  {}\n{}", screen.paint(printable(comparison.name), Colour::bold),
                          screen.paint(printable(check->file), Colour::faint), baseline_check_text(*check, screen));
  return text;
}

std::string baseline_contents(const Baseline& baseline) {
  int64_t differences = 0;
  int64_t failures = 0;
  for (const auto& [name, module] : baseline.modules) {
    differences += std::ssize(module.functions) + std::ssize(module.globals);
    failures += module.failure ? 1 : 0;
  }
  return fmt::format("{}, {}, {}", counted(std::ssize(baseline.modules), "module"), counted(differences, "difference"),
                     counted(failures, "failure"));
}

std::string baseline_overview(const Baseline& baseline, const Screen& screen) {
  const Setup& setup = baseline.setup;
  std::string text =
      line(setup.variants.baseline + " → " + setup.variants.candidate, screen) +
      line(fmt::format("LLVM {} → {}, {}", setup.llvm.baseline, setup.llvm.candidate, setup.target), screen) +
      line(baseline_contents(baseline), screen);
  std::map<std::string, int64_t> passes;
  for (const auto& [name, module] : baseline.modules) {
    if (const auto& failure = module.failure)
      text += line(fmt::format("{}: {} ({}) {}", name, name_of(failure->status), name_of(failure->side), failure->pass),
                   screen, Colour::red);
    for (const auto& [symbol, difference] : module.functions)
      if (!difference.pass.empty()) ++passes[difference.pass];
  }
  std::vector<std::pair<std::string, int64_t>> sorted(passes.begin(), passes.end());
  std::ranges::stable_sort(sorted, std::greater(), [](const auto& pass) { return pass.second; });
  std::vector<Row> rows;
  rows.reserve(sorted.size());
  for (const auto& [pass, functions] : sorted) rows.push_back({{pass, Colour::cyan}, {counted(functions, "function")}});
  return text + table_text(rows, "nr", screen);
}

}  // namespace pipediff
