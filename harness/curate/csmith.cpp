#include "curate/csmith.h"

#include <charconv>
#include <ranges>
#include <set>

#include "run/lane.h"

namespace pipediff {

std::vector<uint32_t> parse_seeds(std::string_view text) {
  constexpr size_t most_seeds = 1'000'000;
  const auto malformed = [&] {
    return Error("--csmith '{}' is not a list of seeds; write it like 1-100 or 7,20-29", text);
  };
  const auto number = [&](std::string_view digits) {
    uint32_t value = 0;
    const auto [end, problem] = std::from_chars(digits.begin(), digits.end(), value);
    if (problem != std::errc() || end != digits.end()) throw malformed();
    return value;
  };
  std::set<uint32_t> seeds;
  uint64_t asked = 0;
  for (const auto part : std::views::split(text, ',')) {
    const std::string_view range(part.begin(), part.end());
    const uint64_t first = number(range.substr(0, range.find('-')));
    const uint64_t last = number(range.substr(range.find('-') + 1));
    if (last < first) throw malformed();
    asked += last - first + 1;
    if (asked > most_seeds) throw Error("--csmith takes at most {} seeds at a time", most_seeds);
    for (uint64_t seed = first; seed <= last; ++seed) seeds.insert(seed);
  }
  if (seeds.empty()) throw malformed();
  return {seeds.begin(), seeds.end()};
}

Finds generate_programs(const std::vector<uint32_t>& seeds, const Words& options, const fs::path& folder, int jobs) {
  constexpr Limits limits{300, int64_t{4} << 30};
  const std::optional<fs::path> csmith = find_program("csmith");
  if (!csmith) throw Error("csmith is not on the PATH; install the packages csmith and libcsmith-dev");
  const fs::path headers = fs::canonical(*csmith).parent_path().parent_path() / "include/csmith";
  const auto name_of_seed = [&](size_t i) { return fmt::format("seed-{}.c", seeds[i]); };

  std::vector<std::string> problems(seeds.size());
  run_on_lanes(seeds.size(), jobs, false, [&](Lane&, size_t i) {
    const ScratchFolder scratch;  // Csmith leaves a file where it runs.
    Command command{{fs::absolute(*csmith), "--seed", std::to_string(seeds[i])}, scratch.path()};
    command.arguments.insert(command.arguments.end(), options.begin(), options.end());
    const Completed done = run_command(command, limits);
    const std::string said = done.errors + done.output;
    if (done.succeeded())
      write_file(folder / name_of_seed(i), done.output, Durability::disposable);
    else
      problems[i] = fmt::format("csmith ended with {}: {}", done.ending(), said.substr(0, said.find('\n')));
  });

  Finds finds;
  for (size_t i = 0; i < seeds.size(); ++i) {
    const std::string name = name_of_seed(i);
    if (problems[i].empty())
      finds.entries.push_back({.name = name, .files = {{folder / name, "c", {"-I" + headers.string()}, folder}}});
    else
      finds.omissions.push_back({name, problems[i]});
  }
  return finds;
}

}  // namespace pipediff
