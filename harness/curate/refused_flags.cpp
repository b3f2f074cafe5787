#include "curate/refused_flags.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>
#include <sstream>

#include "curate/compiler_flags.h"
#include "run/lane.h"

namespace pipediff {
namespace {

using Options = std::vector<Words>;

/// A language and flags. Most files of a project share one, since it leaves out macros, headers and folders.
using Dialect = std::pair<std::string, Options>;

Dialect dialect_of(const SourceFile& file) {
  Dialect dialect{file.language, group_options(file.flags)};
  std::erase_if(dialect.second, [](const Words& option) {
    const std::string& name = option[0];
    return name == "-Xclang" || name == "-Xpreprocessor" ||
           std::ranges::any_of(std::array{"-D", "-U", "-I", "-include", "--include", "-imacros", "-isystem", "-iquote",
                                          "-idirafter", "-Wno-", "-Wp,"},
                               [&](const char* start) { return name.starts_with(start); });
  });
  return dialect;
}

class Prober {
 public:
  Prober(const fs::path& clang, const std::string& language, const fs::path& folder)
      // Clang knows many of GCC's optimisation flags only so as to ignore them.
      : command_{{clang, "-fsyntax-only", "-x", language, "/dev/null", "-Wno-everything", "-fno-crash-diagnostics",
                  "-Werror=ignored-optimization-argument"},
                 folder} {}

  std::set<Words> refused_among(Options options) const {
    std::set<Words> refused;
    for (std::string errors; !(errors = errors_with(options)).empty();) {
      const Options culprits = culprits_of(errors, options);
      if (culprits.empty()) break;  // Compiling the file will show the error.
      refused.insert(culprits.begin(), culprits.end());
      std::erase_if(options, [&](const Words& option) { return refused.contains(option); });
    }
    return refused;
  }

 private:
  std::string errors_with(const Options& options) const {
    constexpr Limits limits{60, int64_t{4} << 30};
    Command command = command_;
    for (const Words& option : options) command.arguments.insert(command.arguments.end(), option.begin(), option.end());
    const Completed clang = run_command(command, limits);
    std::string errors;
    if (clang.succeeded()) return errors;
    // Notes and suggestions quote flags too, which are not at fault.
    std::istringstream lines(clang.errors);
    for (std::string line; std::getline(lines, line);)
      if (line.find("error: ") != std::string::npos) errors += line.substr(0, line.find("; did you mean")) + '\n';
    return errors;
  }

  /// Those that the errors quote, or else the first without which the errors are others.
  Options culprits_of(const std::string& errors, const Options& options) const {
    Options culprits;
    std::ranges::copy_if(options, std::back_inserter(culprits), [&](const Words& option) {
      const size_t at = errors.find("'" + option[0] + "'");
      // In "'-a' not allowed with '-b'", one of them is enough.
      return at != std::string::npos && errors.find('\'', errors.rfind('\n', at) + 1) == at;
    });
    if (!culprits.empty()) return culprits;
    // A wrong target would make other code of the whole file, so it is the last suspect, and it stands first.
    for (const Words& option : options | std::views::reverse) {
      Options others = options;
      std::erase(others, option);
      if (errors_with(others) != errors) return {option};
    }
    return {};
  }

  Command command_;
};

}  // namespace

std::map<std::string, int64_t> drop_refused_flags(std::vector<CorpusEntry>& entries, const fs::path& clang, int jobs) {
  std::map<Dialect, std::vector<SourceFile*>> files_by_dialect;
  for (CorpusEntry& entry : entries)
    for (SourceFile& file : entry.files)
      if (std::error_code missing; !file.language.empty() && fs::is_directory(file.folder, missing))
        files_by_dialect[dialect_of(file)].push_back(&file);
  const std::vector<std::pair<Dialect, std::vector<SourceFile*>>> groups(files_by_dialect.begin(),
                                                                         files_by_dialect.end());

  std::vector<std::set<Words>> refused(groups.size());
  run_on_lanes(groups.size(), jobs, false, [&](Lane&, size_t i) {
    const auto& [dialect, files] = groups[i];
    if (!dialect.second.empty())
      refused[i] = Prober(clang, dialect.first, files[0]->folder).refused_among(dialect.second);
  });

  std::map<std::string, int64_t> counts;
  for (size_t i = 0; i < groups.size(); ++i) {
    for (const Words& option : refused[i])
      counts[fmt::format("{}", fmt::join(option, " "))] += std::ssize(groups[i].second);
    for (SourceFile* file : groups[i].second)
      for (const Words& option : group_options(std::exchange(file->flags, {})))
        if (!refused[i].contains(option)) file->flags.insert(file->flags.end(), option.begin(), option.end());
  }
  return counts;
}

}  // namespace pipediff
