#include "run/front_end.h"

#include <algorithm>
#include <iomanip>
#include <ranges>
#include <set>
#include <sstream>

#include "model/error.h"
#include "store/text_file.h"

namespace pipediff {
namespace {

// A run's own limits are for the passes under test.
constexpr Limits front_end_limits{1800, int64_t{16} << 30};

/// The files that a compilation read, one on each line, from what `-header-include-file` wrote.
std::string dependency_list(const fs::path& source, const fs::path& headers_file) {
  std::set<std::string> files{source};
  const std::string headers = fs::exists(headers_file) ? read_file(headers_file) : "";
  for (const auto line : std::views::split(headers, '\n')) {
    std::string header;  // It is escaped as in C, but has no quotes.
    std::istringstream('"' + std::string(line.begin(), line.end()) + '"') >> std::quoted(header);
    files.insert(header);
  }
  std::string list;
  for (const std::string& file : files) list.append(file).append(file.empty() ? "" : "\n");
  return list;
}

std::string first_error(const Completed& clang) {
  const size_t error = clang.errors.find("error: ");
  if (error == std::string::npos) return clang.ending();
  const size_t start = clang.errors.rfind('\n', error) + 1;
  return clang.errors.substr(start, clang.errors.find('\n', error) - start);
}

}  // namespace

std::vector<std::string> front_end_flags(const Variant& variant) {
  std::vector<std::string> flags{"-" + optimisation_level(variant)};
  if (variant.lto != Lto::none) flags.push_back("-flto=" + name_of(variant.lto));
  for (const std::string& flag : variant.flags) {
    const std::string value = flag.substr(flag.find('=') + 1);
    if (flag.starts_with("-mtriple=")) flags.push_back("--target=" + value);
    // Clang stamps its CPU on every function, and LLVM's flag does not override that.
    if (flag == "-mcpu=native")
      flags.emplace_back("-march=native");
    else if (flag.starts_with("-mcpu="))
      flags.insert(flags.end(), {"-Xclang", "-target-cpu", "-Xclang", value, "-Xclang", "-tune-cpu", "-Xclang", value});
  }
  // Only the request matters here: it adds line tables and an attribute, and no pass reads the profile yet.
  if (variant.pgo == Pgo::sample_use) flags.emplace_back("-fprofile-sample-use=/dev/null");
  return flags;
}

FrontEnd::FrontEnd(const std::vector<Variant>& variants, const Cache& cache)
    : toolchain_(&oldest_toolchain(variants)), cache_(cache) {}

ModuleInput FrontEnd::read(const SourceFile& file, const Variant& variant) const {
  if (!file.package.empty() && !fs::exists(file.path))
    throw Error("'{}' is missing; install the package {}", file.path.string(), file.package);
  // LLVM takes an empty file for an empty module, which would be the same on both sides.
  if (std::error_code unknown; fs::is_regular_file(file.path, unknown) && fs::is_empty(file.path, unknown))
    throw Error("'{}' is empty; make it again", file.path.string());
  if (file.language.empty()) return read_ir_file(file.path);
  return {file.path, compile(file, variant)};
}

bool FrontEnd::is_new(const SourceFile& file, const Variant& variant) const {
  return !file.language.empty() && !cache_.get(key_of(command_for(file, variant)));
}

Command FrontEnd::command_for(const SourceFile& file, const Variant& variant) const {
  const fs::path clang = toolchain_->tool("clang");
  const fs::path folder = without_dots(fs::absolute(file.folder / "."));
  if (!fs::is_directory(folder))
    throw Error("clang is to run in '{}', which is missing; correct its 'directory'", file.folder.string());
  // Its name ends up in the IR, which should not depend on where a corpus is checked out.
  fs::path relative = without_dots(fs::absolute(file.path)).lexically_relative(folder);
  if (std::error_code missing; !fs::equivalent(folder / relative, file.path, missing))
    relative = fs::proximate(file.path, folder, missing);  // The way out of the folder leads through a link.
  const bool keeps_name = file.folder.empty() || (file.path.is_absolute() && *relative.begin() == "..");
  const fs::path source = keeps_name ? file.path : relative;
  Command command{{clang}, folder};
  std::vector<std::string>& arguments = command.arguments;
  std::ranges::copy(file.flags, std::back_inserter(arguments));
  std::ranges::copy(front_end_flags(variant), std::back_inserter(arguments));
  arguments.insert(arguments.end(), {"-w", "-fdebug-compilation-dir=.", "-fno-crash-diagnostics", "-Xclang",
                                     "-disable-llvm-passes", "-emit-llvm", "-c", "-o", "-", "-x", file.language,
                                     source.string().starts_with('-') ? "./" / source : source});
  return command;
}

CacheKey FrontEnd::key_of(const Command& command) const {
  CacheKey key("front end");
  key.add(file_stamp(command.arguments[0])).add(command.folder.string());
  for (const std::string& argument : command.arguments)
    key.add(argument).add(argument.starts_with('@') ? cache_.file_digest(command.folder / argument.substr(1)) : "");
  for (const char* name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"})
    key.add(std::getenv(name) != nullptr ? std::getenv(name) : "");
  return key;
}

// One entry lists the files that the command read last time. The other is keyed on their contents as well.
std::string FrontEnd::compile(const SourceFile& file, const Variant& variant) const {
  Command command = command_for(file, variant);
  std::vector<std::string>& arguments = command.arguments;
  const fs::path& folder = command.folder;
  const fs::path source = arguments.back();
  const CacheKey command_key = key_of(command);
  const auto content_key = [&](const std::string& dependencies) {
    CacheKey key = command_key;
    for (const auto line : std::views::split(dependencies, '\n'))
      if (!line.empty()) key.add(cache_.file_digest(folder / fs::path(line.begin(), line.end())));
    return key;
  };
  if (const auto dependencies = cache_.get(command_key))
    if (auto bitcode = cache_.get(content_key(*dependencies))) return std::move(*bitcode);

  const ScratchFolder scratch;
  const fs::path headers = scratch.path() / "headers";
  arguments.insert(arguments.end(),
                   {"-Xclang", "-sys-header-deps", "-Xclang", "-header-include-file", "-Xclang", headers});
  Completed compiled = run_command(command, front_end_limits);
  if (!compiled.succeeded())
    throw Error("clang cannot compile it: {}; a corpus manifest can give it flags", first_error(compiled));
  const std::string dependencies = dependency_list(source, headers);
  cache_.put(command_key, dependencies);
  cache_.put(content_key(dependencies), compiled.output);
  return std::move(compiled.output);
}

ModuleInput read_ir_file(const fs::path& path) { return {path, read_text(path)}; }

}  // namespace pipediff
