// The LLVM compile-time tracker. It hides every benchmark but its own ten and "geomean", so our modules are the files
// of "geomean": the one place where they show under their own names.
#include <fmt/chrono.h>
#include <xxhash.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cmath>

#include "model/json.h"
#include "model/nesting_json.h"
#include "report/feeds.h"
#include "report/gzip.h"
#include "report/measurements.h"
#include "report/names.h"
#include "report/text.h"

namespace pipediff {
namespace {

// Sorted maps: an ordered_json takes quadratic time to fill with thousands of modules.
using Tree = nlohmann::json;

struct Night {
  Tree files = Tree::object();
  std::string errors;
  std::string setup;  ///< What must be equal for the means of two nights to be comparable.
};

std::pair<std::string, double> tracker_metric(const Measurement& measurement, Side side) {
  const double value = on_side(measurement.value, side);
  if (measurement.metric == "compile_time") return {"task-clock", value * 1000};
  if (measurement.metric == "compile_instructions") return {"instructions:u", value};
  if (measurement.metric == "peak_memory") return {"max-rss", value / 1024};
  if (measurement.metric == "text_bytes") return {"size-text", value};
  return {boost::replace_all_copy(std::string(measurement.metric), "_", "-"), value};
}

Night night_of(const Report& report, Side side) {
  Night night;
  UniqueNames unique;
  for (const Comparison& comparison : report.comparisons) {
    night.setup += comparison.time ? comparison.time->counter : "";
    for (const auto& [module, measurements] : measured_modules(comparison)) {
      const std::string name = unique(comparison.name + "/" + module->name);
      Tree& metrics = night.files[html_text(name)] = Tree::object();  // The tracker escapes nothing.
      for (const Measurement& measurement : measurements)
        metrics.get_ref<Tree::object_t&>().emplace(tracker_metric(measurement, side));
      if (!measurements.empty()) night.setup += name + '\n';
      if (module->failure && fails_on(*module, side))
        night.errors += name + ": " + plain_text(failure_text(*module)) + '\n';
    }
  }
  return night;
}

Tree summary_of(const Night& night, const std::string& config) {
  std::map<std::string, std::pair<double, int>> logarithms;
  for (const Tree& metrics : night.files) {
    for (const auto& [metric, value] : metrics.items()) {
      if (value.get<double>() <= 0) continue;
      logarithms[metric].first += std::log(value.get<double>());
      ++logarithms[metric].second;
    }
  }
  Tree means = Tree::object();
  for (const auto& [metric, sum] : logarithms) means[metric] = std::exp(sum.first / sum.second);
  // The tracker warns when two numbers differ. Those below 7 would bring upstream's noise figures with them.
  const uint64_t setup = 1000 + XXH3_64bits(night.setup.data(), night.setup.size()) % 1'000'000;
  return {{"config", setup},
          {"clang_size", Tree::object()},
          {"stage2", Tree::object()},
          {"data", {{config, {{"geomean", means}}}}}};
}

Tree commit_of(const Report& report, const FeedOptions& options, const Night& night) {
  std::string hash = options.commit;
  if (hash.empty()) {
    const std::string run = report.started + night.files.dump();
    const XXH128_hash_t digest = XXH3_128bits(run.data(), run.size());
    hash = fmt::format("{:016x}{:016x}00000000", digest.high64, digest.low64);
  }
  const std::time_t date = parse_time(options.date.empty() ? report.started : options.date);
  return {{"hash", hash},
          {"commit_date", fmt::format("{:%FT%T}+00:00", fmt::gmtime(date))},
          {"subject", plain_text(options.subject.empty() ? "pipediff run of " + report.started : options.subject)}};
}

class TrackerFolder {
 public:
  explicit TrackerFolder(const FeedOptions& options) : options_(options) {}

  OutputFiles add(const Tree& commit, const Night& night, const std::string& config) {
    const std::string listed = read("data/commits.json").value_or("{}");
    check_json_nesting(listed);
    Tree branches = Tree::parse(listed);
    if (!branches.contains("origin/main")) branches["origin/main"] = Tree::array();
    auto& commits = branches["origin/main"].get_ref<Tree::array_t&>();
    std::erase_if(commits, [&](const Tree& other) { return other.at("hash") == commit["hash"]; });
    const auto date_of = [](const Tree& entry) { return parse_time(entry.at("commit_date").get<std::string>()); };
    const auto added = commits.insert(std::ranges::upper_bound(commits, date_of(commit), {}, date_of), commit);

    Tree stats{{config, {{"geomean", night.files}}}};
    if (added != commits.begin()) add_missing_files(stats, stats_of(*std::prev(added)));
    for (auto later = commits.end(); --later != added;)
      if (Tree theirs = stats_of(*later); add_missing_files(theirs, stats)) put_stats(*later, theirs);
    put_stats(commit, stats);
    files_.push_back({path_of(commit, "error"), night.errors});
    files_.push_back({path_of(commit, "summary.json"), summary_of(night, config).dump(1) + '\n'});
    if (!read("data-0/commits.json")) files_.push_back({"data-0/commits.json", "{\"origin/main\": []}\n"});
    files_.push_back({"data/commits.json", branches.dump(1) + '\n'});
    return std::move(files_);
  }

  const std::string& last_read() const { return last_read_; }

 private:
  static std::string path_of(const Tree& commit, std::string_view file) {
    const auto hash = commit.at("hash").get<std::string>();
    if (!is_commit_hash(hash)) throw Error("'{}' is not a commit's hash", hash);
    return fmt::format("data/experiments/{}/{}/{}", hash.substr(0, 2), hash.substr(2), file);
  }

  /// The comparison page stops at a file that the older night has and the newer one lacks.
  static bool add_missing_files(Tree& newer, const Tree& older) {
    bool added = false;
    for (const auto& [config, benchmarks] : older.items())
      for (const auto& [benchmark, files] : benchmarks.items())
        for (const auto& file : files.items())
          added |= newer[config][benchmark].emplace(file.key(), Tree::object()).second;
    return added;
  }

  std::optional<std::string> read(const std::string& name) {
    const std::string before = std::exchange(last_read_, name);
    std::optional<std::string> content = options_.earlier_file(name);
    if (!content) last_read_ = before;
    return content;
  }

  Tree stats_of(const Tree& commit) {
    const std::optional<std::string> file = read(path_of(commit, "stats.msgpack.gz"));
    if (!file) return Tree::object();
    const std::string packed = gunzip(*file);
    check_msgpack_nesting(packed);
    return Tree::from_msgpack(packed);
  }

  void put_stats(const Tree& commit, const Tree& stats) {
    std::string packed;
    Tree::to_msgpack(stats, packed);
    files_.push_back({path_of(commit, "stats.msgpack.gz"), gzip(packed)});
  }

  const FeedOptions& options_;
  std::string last_read_;
  OutputFiles files_;
};

}  // namespace

bool is_commit_hash(std::string_view text) {
  return text.size() == 40 && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

OutputFiles tracker_feed(const Report& report, const FeedOptions& options) {
  const Night night = night_of(report, options.side);
  if (night.files.empty()) throw Error("the report holds no module; export one of ab or run");
  const Tree commit = commit_of(report, options, night);
  TrackerFolder folder(options);
  try {
    return folder.add(commit, night, plain_text(options.config));
  } catch (const std::exception& error) {
    throw Error("'{}/{}' is not as a tracker has it ({}); repair it, or export to another folder", options.folder,
                folder.last_read(), error.what());
  }
}

}  // namespace pipediff
