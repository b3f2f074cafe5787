#include "run/toolchain.h"

#include <algorithm>
#include <fstream>
#include <thread>

#include "model/error.h"
#include "run/subprocess.h"
#include "store/cache.h"

namespace pipediff {
namespace {

constexpr int oldest_release = 19;
constexpr int newest_release_sought = 30;

Toolchain toolchain_in(const fs::path& folder) {
  Toolchain toolchain{folder / "pipediff-worker"};
  std::ifstream description(folder / "llvm.txt");
  std::string tools;
  if (!(description >> toolchain.major >> std::ws) || !std::getline(description, tools) ||
      !fs::exists(toolchain.worker))
    throw Error("there is no worker in '{}'; run scripts/build, or install pipediff again", folder.string());
  toolchain.tools = tools;
  return toolchain;
}

std::optional<fs::path> cmake_folder_under(const fs::path& prefix) {
  for (const char* inner : {"lib/cmake/llvm", "lib64/cmake/llvm", "."})
    if (std::error_code ignored; fs::exists(prefix / inner / "LLVMConfig.cmake", ignored))
      return fs::canonical(prefix / inner);
  return std::nullopt;
}

std::optional<fs::path> cmake_folder_of_release(int major) {
  for (const std::string& prefix : {fmt::format("/usr/lib/llvm-{}", major), fmt::format("/usr/lib64/llvm{}", major),
                                    fmt::format("/usr/lib/llvm{}", major)})
    if (auto folder = cmake_folder_under(prefix)) return folder;
  const auto program = find_program(fmt::format("llvm-config-{}", major));
  return program ? cmake_folder_under(fs::canonical(*program).parent_path().parent_path()) : std::nullopt;
}

fs::path cmake_folder_of(const std::string& llvm) {
  if (llvm.size() > 3 || llvm.find_first_not_of("0123456789") != std::string::npos) {
    if (auto folder = cmake_folder_under(llvm)) return *folder;
    throw Error(
        "llvm={0}: there is no lib/cmake/llvm/LLVMConfig.cmake under '{0}'; name an install prefix, a build tree or a "
        "release",
        llvm);
  }
  if (std::stoi(llvm) < oldest_release) throw Error("llvm={}: pipediff needs LLVM {} or newer", llvm, oldest_release);
  if (auto folder = cmake_folder_of_release(std::stoi(llvm))) return *folder;
  throw Error(
      "llvm={0}: that release is not installed; install llvm-{0}-dev and clang-{0}, or name a folder with llvm=DIR",
      llvm);
}

template <class Entries>
std::string stamp_of(const Entries& entries, std::string_view name_prefix) {
  std::vector<std::string> stamps;
  for (const fs::directory_entry& entry : entries)
    if (entry.path().filename().string().starts_with(name_prefix) && entry.is_regular_file())
      stamps.push_back(file_stamp(entry));
  std::ranges::sort(stamps);
  CacheKey key("files");
  for (const std::string& stamp : stamps) key.add(stamp);
  return key.digest();
}

void run_build_step(const std::string& llvm, const fs::path& folder, const std::vector<std::string>& arguments) {
  const Completed step = run_command({arguments});
  if (step.succeeded()) return;
  const std::string log = step.output + step.errors;
  write_file(folder / "build.log", log);
  const size_t first_error =
      std::min({log.find("error:"), log.find("undefined reference"), log.find("CMake Error"), log.size()});
  throw Error(
      "llvm={}: the worker cannot be built for this LLVM:\n{}\nIt needs LLVM {} or newer with its headers and "
      "libraries built, "
      "a C++20 compiler, and libfmt-dev, libcereal-dev and libboost-dev. The whole log is {}",
      llvm, log.substr(log.rfind('\n', first_error) + 1, 600), oldest_release, (folder / "build.log").string());
}

Toolchain built_toolchain(const std::string& llvm, const fs::path& cmake_folder) {
  const fs::path sources = fs::canonical(data_folder() / "harness" / "worker");
  const fs::path libraries = cmake_folder.parent_path().parent_path();
  const fs::path folder =
      user_cache_folder() / "workers" / CacheKey("worker").add(cmake_folder.string()).add(sources.string()).digest();
  const std::string llvm_stamp = stamp_of(fs::directory_iterator(libraries), "libLLVM");
  const std::string own_stamp =
      stamp_of(fs::directory_iterator(sources), "") + stamp_of(fs::directory_iterator(sources / ".." / "model"), "");
  const std::string stamp = llvm_stamp + own_stamp;

  const Descriptor lock = lock_file(folder / "lock");
  std::string built_for;
  std::ifstream(folder / "stamp") >> built_for;
  if (built_for == stamp && fs::exists(folder / "pipediff-worker")) return toolchain_in(folder);

  fmt::print(stderr, "pipediff: building the worker for llvm={}; the first time takes a few minutes\n", llvm);
  // An installation's new files may bear older dates than the last build, which would hide them from Ninja.
  const bool llvm_is_installed = !fs::exists(libraries / ".." / "CMakeCache.txt");
  const bool we_are_installed = !fs::is_symlink(data_folder() / "harness");
  if (!built_for.empty() && ((llvm_is_installed && !built_for.starts_with(llvm_stamp)) ||
                             (we_are_installed && !built_for.ends_with(own_stamp))))
    fs::remove_all(folder / "CMakeFiles");
  fs::remove(folder / "stamp");
  run_build_step(llvm, folder,
                 {"cmake", "-G", "Ninja", "-S", sources, "-B", folder, "-DLLVM_DIR=" + cmake_folder.string(),
                  "-DCMAKE_CXX_FLAGS=-O1"});
  run_build_step(llvm, folder,
                 {"cmake", "--build", folder, "-j", std::to_string(std::max(1U, std::thread::hardware_concurrency()))});
  write_file(folder / "stamp", stamp);
  return toolchain_in(folder);
}

}  // namespace

fs::path Toolchain::tool(const std::string& name) const {
  if (fs::exists(tools / name)) return tools / name;
  if (auto installed = find_program(fmt::format("{}-{}", name, major))) return *installed;
  throw Error("LLVM {0} has no {1} in '{2}', and there is no {1}-{0} on the PATH; build or install it", major, name,
              tools.string());
}

const Toolchain& find_toolchain(const std::string& llvm) {
  static const Toolchain standard = toolchain_in(helper_folder());
  static std::mutex mutex;
  static std::map<fs::path, Toolchain> others;
  if (llvm.empty()) return standard;
  // The installed worker needs none of its LLVM's development files.
  if (llvm == std::to_string(standard.major) && !cmake_folder_of_release(standard.major)) return standard;
  const fs::path cmake_folder = cmake_folder_of(llvm);
  if (cmake_folder == cmake_folder_under(standard.tools.parent_path())) return standard;
  const std::scoped_lock lock(mutex);
  if (!others.contains(cmake_folder)) others[cmake_folder] = built_toolchain(llvm, cmake_folder);
  return others[cmake_folder];
}

std::vector<std::pair<int, fs::path>> installed_llvms() {
  std::vector<std::pair<int, fs::path>> found;
  for (int major = oldest_release; major <= newest_release_sought; ++major)
    if (const auto folder = cmake_folder_of_release(major)) found.emplace_back(major, *folder);
  return found;
}

const fs::path& own_program() {
  static const fs::path program = fs::read_symlink("/proc/self/exe");
  return program;
}

fs::path helper_folder() { return own_program().parent_path().parent_path() / "libexec" / "pipediff"; }
fs::path data_folder() { return own_program().parent_path().parent_path() / "share" / "pipediff"; }

const Toolchain& oldest_toolchain(const std::vector<Variant>& variants) {
  return find_toolchain(
      std::ranges::min(variants, {}, [](const Variant& variant) { return find_toolchain(variant.llvm).major; }).llvm);
}

}  // namespace pipediff
