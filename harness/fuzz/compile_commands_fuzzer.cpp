#include "curate/compile_commands.h"
#include "fuzz/fuzz.h"

namespace pipediff {

void parse(std::string_view input) {
  // No response file but our own is to be opened.
  for (size_t at = 0; (at = input.find('@', at)) != std::string_view::npos; ++at)
    if (!input.substr(at).starts_with("@flags.rsp")) return;
  const auto [database, response_file] = two_parts(input);
  scratch_file("flags.rsp", response_file);
  for (const CorpusEntry& entry : read_compile_commands(scratch_file("compile_commands.json", database)).entries)
    require(entry.files.size() == 1 && entry.files[0].path.is_absolute(), "a module is one file with a full path");
}

}  // namespace pipediff
