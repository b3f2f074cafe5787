#include <algorithm>

#include "cli/command.h"
#include "cli/console.h"
#include "model/error.h"
#include "report/formats.h"
#include "report/text.h"
#include "store/report_file.h"

namespace pipediff {
namespace {

std::vector<std::string> format_names() {
  std::vector<std::string> names;
  names.reserve(report_formats.size() + feeds.size());
  for (const ReportFormat& format : report_formats) names.emplace_back(format.option);
  for (const Feed& feed : feeds) names.emplace_back(feed.name);
  return names;
}

class Export : public Subcommand {
 public:
  std::vector<Argument> arguments() override {
    std::string formats;
    for (const std::string& name : format_names()) formats += (formats.empty() ? "" : "|") + name;
    return {{"FORMAT", formats, "A report's format, or a dashboard's", store_in(format_), true},
            {"REPORT", "", "A report written with --json", store_in(report_), true},
            {"-o,--output", "DIR", "The folder to write to", store_in(options_.folder), true},
            {"--comparison", "NAME", "Only this comparison; may be repeated", append_to(comparisons_), false, true},
            {"--side", "baseline|candidate", "tracker, lnt, action: the side to export (candidate)", store_in(side_)},
            {"--commit", "HASH", "tracker, lnt: the commit that was measured", store_in(options_.commit)},
            {"--date", "DATE", "tracker: its date, in ISO 8601 (the start of the run)", store_in(options_.date)},
            {"--subject", "TEXT", "tracker: its subject line", store_in(options_.subject)},
            {"--config", "NAME", "tracker: the column to appear in (stage1-O3)", store_in(options_.config)},
            {"--revision", "NUMBER", "lnt: orders the runs (the start of the run)", store_in(options_.revision)},
            {"--machine", "NAME", "lnt: the machine (the host's triple and the side)", store_in(options_.machine)}};
  }

  int run() override {
    check_options();
    Report report = read_report(report_);
    keep_wanted(report);
    const fs::path folder = options_.folder;
    if (const auto* format = std::ranges::find(report_formats, format_, &ReportFormat::option);
        format != report_formats.end()) {
      stream_file(folder / format->file, [&](const Sink& sink) { format->write(report, sink); });
      print(printable((folder / format->file).string()) + "\n");
      return 0;
    }
    require_whole_run(report, report_);
    // Two writers must not lose a night of a tracker, nor leave the two sides of different runs.
    const Descriptor lock = lock_file(folder / ".pipediff.lock");
    options_.earlier_file = [&](const std::string& name) {
      return fs::exists(folder / name) ? std::optional(read_file(folder / name)) : std::nullopt;
    };
    write_files(folder, std::ranges::find(feeds, format_, &Feed::name)->files_of(report, options_));
    return 0;
  }

 private:
  void check_options() {
    if (const std::vector<std::string> names = format_names(); std::ranges::count(names, format_) == 0)
      throw Error("{}", unknown_name("format", format_, names));
    if (side_ != "baseline" && side_ != "candidate")
      throw Error("{}", unknown_name("side", side_, {"baseline", "candidate"}));
    options_.side = enum_named<Side>(side_).value();
    if (!options_.commit.empty() && !is_commit_hash(options_.commit))
      throw Error("--commit '{}' is not 40 hexadecimal digits; git rev-parse prints them", options_.commit);
    if (!options_.date.empty()) parse_time(options_.date);
    if (options_.revision.find_first_not_of("0123456789.") != std::string::npos)
      throw Error("--revision '{}' is not a number, and LNT orders runs by it; git rev-list --count HEAD prints one",
                  options_.revision);
  }

  void keep_wanted(Report& report) const {
    if (comparisons_.empty()) return;
    std::vector<std::string> names;
    std::ranges::transform(report.comparisons, std::back_inserter(names), &Comparison::name);
    for (const std::string& name : comparisons_)
      if (std::ranges::count(names, name) == 0) throw Error("{}", unknown_name("comparison", name, names));
    std::erase_if(report.comparisons,
                  [&](const Comparison& comparison) { return std::ranges::count(comparisons_, comparison.name) == 0; });
  }

  /// All files are written aside before the first takes its place, so that a full disk changes nothing.
  static void write_files(const fs::path& folder, const OutputFiles& files) {
    if (files.size() == 1) {
      write_file(folder / files[0].name, files[0].content);
    } else {
      const auto aside = [&](size_t index) { return folder / fmt::format(".pipediff-next-{}", index); };
      const auto whole = defer_interrupts();
      const Undo removal([&] {
        for (size_t i = 0; i < files.size(); ++i) unlink(aside(i).c_str());
      });
      for (size_t i = 0; i < files.size(); ++i) {
        check_writable(folder / files[i].name);
        write_file(aside(i), files[i].content);
      }
      for (size_t i = 0; i < files.size(); ++i) {
        if (files[i].content.empty())
          fs::remove(folder / files[i].name);
        else
          fs::rename(aside(i), folder / files[i].name);
      }
    }
    for (const OutputFile& file : files)
      if (!file.content.empty()) print(printable((folder / file.name).string()) + "\n");
  }

  std::string format_, report_, side_ = "candidate";
  std::vector<std::string> comparisons_;
  FeedOptions options_;
};

}  // namespace

Subcommand& export_command() {
  static Export command;
  return command;
}

}  // namespace pipediff
