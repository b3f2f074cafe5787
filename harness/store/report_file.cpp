#include "store/report_file.h"

#include <fstream>

#include "model/error.h"
#include "model/report_json.h"

namespace pipediff {

Report read_report(const fs::path& path, Spool& spool) {
  std::ifstream file(path, std::ios::binary);
  // A folder opens, and fails only when it is read.
  if (file.peek(); file.fail())
    throw Error("cannot read '{}': {}; check the path and its permissions", path.string(), system_message());
  return report_from_json(file, path.string(), [&](std::string diff) { return spool.keep(std::move(diff)); });
}

Report read_report(const fs::path& path) {
  Spool spool;
  return read_report(path, spool);
}

void require_whole_run(const Report& report, const fs::path& path) {
  if (report.shard && report.shard->count > 1)
    throw Error("'{}' is shard {} of {}; join the shards with `pipediff merge` first", path.string(),
                report.shard->index, report.shard->count);
}

}  // namespace pipediff
