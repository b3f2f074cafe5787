#include "curate/compile_commands.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "curate/compiler_flags.h"
#include "model/error.h"
#include "model/nesting_json.h"
#include "store/text_file.h"

namespace pipediff {
namespace {

constexpr int64_t database_mib = 1024;

nlohmann::json parse(const fs::path& database) {
  const std::string text = read_text(database, database_mib);
  try {
    check_json_nesting(text);
    nlohmann::json commands = nlohmann::json::parse(text);
    if (!commands.is_array()) throw Error("it is not a list of commands");
    return commands;
  } catch (const std::exception& error) {
    throw Error(
        "'{}' is not a compilation database in UTF-8 ({}); CMake writes one with "
        "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON, and Bear for any other build",
        database.string(), error.what());
  }
}

void name_below_common_folder(std::vector<CorpusEntry>& entries) {
  if (entries.empty()) return;
  fs::path common = entries[0].files[0].path.parent_path();
  for (const CorpusEntry& entry : entries)
    while (common.has_relative_path() && !entry.files[0].path.native().starts_with(common.native() + '/'))
      common = common.parent_path();
  for (CorpusEntry& entry : entries) entry.name = entry.files[0].path.lexically_relative(common);
}

}  // namespace

Finds read_compile_commands(const fs::path& database) {
  // A link to the database is often kept at the top of the sources.
  std::error_code is_a_pipe;
  const fs::path home = fs::weakly_canonical(fs::absolute(database), is_a_pipe).parent_path();
  Finds finds;
  size_t number = 0;
  for (const nlohmann::json& command : parse(database)) {
    std::string name = fmt::format("command {} of {}", ++number, database.string());
    try {
      const fs::path folder = without_dots(home / command.at("directory").get<std::string>());
      const fs::path file = without_dots(folder / command.at("file").get<std::string>());
      name = file;
      const Words words = command.contains("arguments")
                              ? command["arguments"].get<Words>()
                              : split_command(command.at("command").get<std::string>(), Quoting::shell);
      finds.entries.push_back({.files = {recipe_of(words, file, folder)}});
    } catch (const nlohmann::json::exception&) {
      finds.omissions.push_back(
          {name, "it needs a 'directory', a 'file', and a 'command' or 'arguments'; write the database again"});
    } catch (const Error& error) {
      finds.omissions.push_back({name, error.what()});
    }
  }
  name_below_common_folder(finds.entries);
  return finds;
}

}  // namespace pipediff
