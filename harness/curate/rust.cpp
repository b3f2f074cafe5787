#include "curate/rust.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "model/error.h"
#include "run/subprocess.h"

namespace pipediff {
namespace {

// Bitcode with a summary needs a name for every global, and no pipeline is there to give them.
Words unoptimised_bitcode() {
  return {"--emit=llvm-bc", "-Cno-prepopulate-passes", "-Cpasses=name-anon-globals", "-Ccodegen-units=1"};
}

Command rustc_command(const fs::path& source, const Words& flags, const fs::path& scratch) {
  Words words = unoptimised_bitcode();
  words.insert(words.begin(),
               {"rustc", "-Copt-level=3", "--cap-lints=allow", "-o", scratch / (source.stem().string() + ".bc")});
  const auto add_default = [&](const std::string& option, const std::string& value) {
    if (std::ranges::none_of(flags, [&](const std::string& flag) { return flag.starts_with(option); }))
      words.push_back(option + "=" + value);
  };
  add_default("--edition", "2021");
  add_default("--crate-type", read_file(source).find("fn main(") == std::string::npos ? "lib" : "bin");
  // A file's name may have spaces and dots, and a crate's may not.
  add_default("--crate-name", "corpus");
  words.insert(words.end(), flags.begin(), flags.end());
  words.push_back("." / source.filename());
  return {words, source.parent_path()};
}

Command cargo_command(const fs::path& manifest, const Words& flags, const fs::path& scratch) {
  const char* own_flags = std::getenv("RUSTFLAGS");
  Words words = split_command(own_flags != nullptr ? own_flags : "", Quoting::shell);
  for (const Words& more : {unoptimised_bitcode(), flags}) words.insert(words.end(), more.begin(), more.end());
  return {
      {"cargo", "build", "--release", "--quiet", "--target-dir", scratch},
      manifest.parent_path(),
      {{"CARGO_ENCODED_RUSTFLAGS", fmt::format("{}", fmt::join(words, "\x1f"))}, {"CARGO_PROFILE_RELEASE_LTO", "off"}}};
}

}  // namespace

std::multimap<std::string, fs::path> compile_rust(const fs::path& source, const Words& flags, const fs::path& scratch) {
  const bool is_package = source.filename() == "Cargo.toml";
  const Command command =
      (is_package ? cargo_command : rustc_command)(fs::absolute(source), flags, fs::absolute(scratch));
  if (const Completed done = run_command(command); !done.succeeded()) {
    const size_t start = done.errors.starts_with("error") ? 0 : done.errors.find("\nerror") + 1;
    const std::string first = done.errors.substr(start, done.errors.find('\n', start) - start);
    throw Error("{} cannot compile it: {}; --flag can give rustc flags", command.arguments[0],
                first.empty() ? done.ending() : first);
  }
  std::multimap<std::string, fs::path> crates;
  for (const fs::path& file : std::set<fs::path>(fs::recursive_directory_iterator(scratch), {})) {
    const std::string stem = file.stem();
    // Cargo appends a hash to each name.
    if (file.extension() == ".bc" && !stem.starts_with("build_script_"))
      crates.emplace(is_package ? stem.substr(0, stem.rfind('-')) : stem, file);
  }
  return crates;
}

}  // namespace pipediff
