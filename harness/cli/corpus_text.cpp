#include "cli/corpus_text.h"

#include <fmt/format.h>

#include <ranges>

#include "compare/input_warnings.h"
#include "report/input_notes.h"
#include "report/text.h"

namespace pipediff {
namespace {

std::string problem_line(const std::string& name, const std::string& problem, const Screen& screen) {
  return fmt::format("{}: {}\n", screen.paint(printable(name), Colour::red), printable(problem));
}

std::string kind_of(const CorpusEntry& entry) {
  if (entry.program) return "program";
  return entry.files[0].language.empty() ? "ir" : entry.files[0].language;
}

std::string remarks_on(const Survey& survey) {
  if (!survey.problem.empty()) return "unreadable";
  std::vector<std::string> remarks;
  for (const InputWarning warning : input_warnings(survey.facts)) remarks.push_back(name_of(warning));
  return fmt::format("{}", fmt::join(remarks, ","));
}

}  // namespace

std::string size_text(const std::vector<Survey>& surveys) {
  InputFacts total;
  for (const Survey& survey : surveys) add_facts(total, survey.facts);
  return fmt::format("{}, {}, {}", counted(std::ssize(surveys), "module"), counted(total.functions, "function"),
                     counted(total.instructions, "instruction"));
}

std::string listing_text(const std::vector<CorpusEntry>& entries, const std::vector<Survey>& surveys) {
  std::string text;
  for (size_t i = 0; i < entries.size(); ++i) {
    text += fmt::format("{}\t{}\t{}", printable(entries[i].name), kind_of(entries[i]),
                        printable(entries[i].files[0].path.string()));
    if (!surveys.empty())
      text += fmt::format("\t{}\t{}\t{}", surveys[i].facts.functions, surveys[i].facts.instructions,
                          remarks_on(surveys[i]));
    text += '\n';
  }
  return text;
}

std::string problems_text(const std::vector<CorpusEntry>& entries, const std::vector<Survey>& surveys,
                          const Screen& screen) {
  std::string text;
  for (size_t i = 0; i < entries.size(); ++i)
    if (!surveys[i].problem.empty()) text += problem_line(entries[i].name, surveys[i].problem, screen);
  return text;
}

std::string warnings_text(const std::vector<CorpusEntry>& entries, const std::vector<Survey>& surveys,
                          const Screen& screen) {
  WarnedModules warned;
  for (size_t i = 0; i < entries.size(); ++i)
    for (const InputWarning warning : input_warnings(surveys[i].facts)) warned[warning].push_back(entries[i].name);
  std::string text;
  for (const std::string& note : input_notes(warned)) text += screen.paint(printable(note), Colour::yellow) + '\n';
  return text;
}

std::string omissions_text(const Addition& addition, const Screen& screen) {
  constexpr size_t most_shown = 10;
  std::string text;
  if (!addition.refused_flags.empty()) {
    std::vector<std::string> flags;
    flags.reserve(addition.refused_flags.size());
    for (const auto& [flag, files] : addition.refused_flags)
      flags.push_back(fmt::format("{} ({})", printable(flag), counted(files, "file")));
    text += fmt::format("Left out flags that clang refuses or ignores: {}.\n", fmt::join(flags, ", "));
  }
  if (const auto& duplicates = addition.duplicates; !duplicates.empty())
    text += fmt::format("Left out {}{} {}: {}.\n", counted(std::ssize(duplicates), "duplicate"),
                        duplicates.size() > 1 ? ", such as" : ",", printable(duplicates[0].name),
                        printable(duplicates[0].reason));
  if (const auto& failures = addition.failures; !failures.empty()) {
    text += fmt::format("Could not use {}:\n", counted(std::ssize(failures), "file"));
    for (const auto& [name, reason] : failures | std::views::take(most_shown))
      text += "  " + problem_line(name, reason, screen);
    if (failures.size() > most_shown)
      text += fmt::format("  and {} more{}\n", grouped(std::ssize(failures) - most_shown),
                          addition.entries.empty()
                              ? ""
                              : printable("; " + (addition.folder / omissions_file).string() + " has them all"));
  }
  return text;
}

}  // namespace pipediff
