#include "fuzz/fuzz.h"
#include "report/feeds.h"
#include "report/gzip.h"

namespace pipediff {

void parse(std::string_view input) {
  const auto [commits, statistics] = two_parts(input);
  const fs::path folder = scratch_file("data/commits.json", commits).parent_path().parent_path();
  scratch_file("data/experiments/aa/" + std::string(38, 'a') + "/stats.msgpack.gz",
               statistics.starts_with("\x1f\x8b") ? std::string(statistics) : gzip(statistics));
  const ModuleResult module{.name = "a.ll", .status = Status::same, .counts = {.ir = Pair<int64_t>{1, 2}}};
  tracker_feed({.started = "2026-02-01T00:00:00Z", .comparisons = {{.name = "probes", .modules = {module}}}},
               {.folder = folder});
}

}  // namespace pipediff
