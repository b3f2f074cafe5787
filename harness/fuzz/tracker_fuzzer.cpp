#include "fuzz/fuzz.h"
#include "report/feeds.h"
#include "report/gzip.h"

namespace pipediff {

void parse(std::string_view input) {
  const auto [commits, statistics] = two_parts(input);
  const std::string packed = statistics.starts_with("\x1f\x8b") ? std::string(statistics) : gzip(statistics);
  const auto earlier_file = [&, commits = commits](const std::string& name) {
    return name.ends_with(".gz") ? packed : std::string(commits);
  };
  const ModuleResult module{.name = "a.ll", .status = Status::same, .counts = {.ir = Pair<int64_t>{1, 2}}};
  tracker_feed({.started = "2026-02-01T00:00:00Z", .comparisons = {{.name = "probes", .modules = {module}}}},
               {.earlier_file = earlier_file});
}

}  // namespace pipediff
