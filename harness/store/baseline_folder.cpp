#include "store/baseline_folder.h"

#include <fcntl.h>
#include <sys/file.h>

#include "model/error.h"
#include "store/baseline_text.h"
#include "store/cache.h"

namespace pipediff {

fs::path BaselineFolder::file_of(const std::string& comparison) const {
  constexpr size_t longest = 80;
  constexpr size_t digest_length = 8;
  std::string stem = comparison.substr(0, longest);
  bool ambiguous = stem.empty() || stem != comparison;
  for (char& letter : stem) {
    if (std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '-') continue;
    ambiguous = ambiguous || letter != ' ';
    letter = '_';
  }
  if (ambiguous) stem += "." + content_digest(comparison).substr(0, digest_length);
  return folder_ / (stem + ".txt");
}

std::optional<Baseline> BaselineFolder::load(const std::string& comparison) const {
  const fs::path file = file_of(comparison);
  if (!fs::exists(file)) return std::nullopt;
  return baseline_from_text(read_file(file), file);
}

void BaselineFolder::check_replaceable(const std::string& comparison) const {
  const fs::path file = file_of(comparison);
  check_writable(file);
  if (fs::exists(file)) refuse_newer_baseline(read_file(file), file);
}

// The lock is on the folder itself, so that there is no lock file for git to show.
Descriptor BaselineFolder::lock() const {
  std::error_code ignored;  // Opening the folder will say what is wrong.
  fs::create_directories(folder_, ignored);
  Descriptor folder(open(folder_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (!folder || TEMP_FAILURE_RETRY(flock(folder.get(), LOCK_EX)) != 0)
    throw Error("cannot use '{}' for baselines: {}; choose another with --baselines", folder_.string(),
                system_message());
  return folder;
}

void BaselineFolder::save(const Baseline& baseline) const {
  check_replaceable(baseline.comparison);
  write_file(file_of(baseline.comparison), baseline_to_text(baseline));
}

}  // namespace pipediff
