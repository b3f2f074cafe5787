#include "curate/compiler_flags.h"

#include <algorithm>
#include <array>
#include <boost/algorithm/string/case_conv.hpp>

#include "model/error.h"

namespace pipediff {
namespace {

template <size_t count>
using Patterns = std::array<std::string_view, count>;

// clang-format off
constexpr auto launchers = std::to_array<std::string_view>({"ccache", "sccache", "distcc", "icecc", "buildcache", "env"});

constexpr auto options_with_value = std::to_array<std::string_view>({
    "-o", "--output", "-x", "-D", "-U", "-I", "-F", "-B", "-L", "-l", "-T", "-u", "-z", "-MF", "-MT", "-MQ", "-MJ",
    "-include", "--include", "-include-pch", "-imacros", "-isystem", "-isystem-after", "-cxx-isystem", "-iquote",
    "-idirafter", "-iprefix", "-iwithprefix", "-iwithprefixbefore", "-iwithsysroot", "-isysroot", "-iframework",
    "-imultilib", "-imultiarch", "-ivfsoverlay", "--sysroot", "-resource-dir", "--config", "-target", "-arch", "-mllvm",
    "--param", "-specs", "-wrapper", "-aux-info", "-dumpbase", "-dumpbase-ext", "-dumpdir", "-framework", "-rpath",
    "-serialize-diagnostics", "--serialize-diagnostics", "-G", "-A", "-meabi", "-mthread-model", "-working-directory",
    "--std", "-Xclang", "-Xpreprocessor", "-Xassembler", "-Xlinker"});

constexpr auto needless_options = std::to_array<std::string_view>({
    // What to make, and files written on the side, which would land in the project.
    "-c", "-S", "-E", "-o", "--output*", "-emit-llvm", "-fsyntax-only", "-pipe", "-M*", "-Wp,-M*", "-save-temps*",
    "--save-temps*", "-save-stats*", "-ftime-*", "-fstack-usage", "-fsave-optimization-record*", "-foptimization-record-*",
    "-gsplit-dwarf*", "-fdump-*", "-dumpbase*", "-dumpdir", "-aux-info", "-serialize-diagnostics",
    "--serialize-diagnostics", "-fmodule-output*",
    // Messages.
    "-w", "-pedantic*", "-fdiagnostics-*", "-fcolor-diagnostics", "-fmessage-length=*", "-fmax-errors=*", "-Rpass*",
    // The assembler and the linker.
    "-Xassembler", "-Xlinker", "-L*", "-l*", "-T*", "-u", "-z", "-framework", "-rpath", "-shared", "-rdynamic", "-fuse-ld=*",
    // Only the compiler that wrote a precompiled header can read it. The header itself is included as well.
    "-include-pch", "-fpch-*",
    // A variant's business.
    "-O*", "-flto*", "-fno-lto", "-ffat-lto-objects", "-fno-fat-lto-objects", "-fwhole-program-vtables",
    "-fembed-bitcode*", "-fpseudo-probe-for-profiling", "-fprofile-use*", "-fprofile-instr-use*",
    "-fprofile-sample-use*", "-fauto-profile*"});
// clang-format on

/// A pattern may end in * for any rest.
template <size_t count>
bool matches(std::string_view word, const Patterns<count>& patterns) {
  return std::ranges::any_of(patterns, [&](std::string_view pattern) {
    return pattern.ends_with('*') ? word.starts_with(pattern.substr(0, pattern.size() - 1)) : word == pattern;
  });
}

bool is_needless(const Words& option) {
  const std::string& name = option[0];
  if (name == "-Xclang")
    return option.size() > 1 && matches(option[1], Patterns<2>{"-include-pch", "-fembed-bitcode*"});
  const bool is_warning = name.starts_with("-W") && !name.starts_with("-Wp,");
  const bool is_input = !name.starts_with('-') || name == "--";
  return is_warning || is_input || name.starts_with("-o") || matches(name, needless_options);
}

/// "aarch64-linux-gnu" for aarch64-linux-gnu-g++-12; empty for a native compiler.
std::string target_of(const std::string& compiler) {
  for (const std::string_view driver : {"-gcc", "-g++", "-clang", "-c++", "-cc"})
    if (const size_t end = compiler.rfind(driver); end != std::string::npos && compiler.find('-') < end)
      return compiler.substr(0, end);
  return "";
}

}  // namespace

std::vector<Words> group_options(const Words& words) {
  std::vector<Words> options;
  for (auto word = words.begin(); word != words.end();) {
    const bool names_pch = *word == "-Xclang" && word + 1 != words.end() && word[1] == "-include-pch";
    const auto length = std::min<ptrdiff_t>(words.end() - word, names_pch                            ? 4
                                                                : matches(*word, options_with_value) ? 2
                                                                                                     : 1);
    options.emplace_back(word, word + length);
    word += length;
  }
  return options;
}

SourceFile recipe_of(const Words& command, const fs::path& file, const fs::path& folder) {
  const auto name_of_program = [](const std::string& word) { return fs::path(word).filename().string(); };
  const auto program = std::ranges::find_if(command, [&](const std::string& word) {
    const bool sets_variable = word.find('=') < word.find('/');
    return !sets_variable && !matches(name_of_program(word), launchers);
  });
  if (program == command.end()) throw Error("its command names no compiler; write the database again");
  const std::string compiler = boost::to_lower_copy(name_of_program(*program));
  if (matches(compiler, Patterns<3>{"cl", "cl.exe", "clang-cl*"}))
    throw Error("it is built with {}, whose flags pipediff cannot read; configure the project for GCC or clang",
                compiler);

  // What GCC only warns of, such as a call without a declaration, is an error to clang, even under -w.
  SourceFile recipe{file, language_of(file), {"-Wno-everything"}, folder};
  if (recipe.language == "c" && compiler.find("++") != std::string::npos) recipe.language = "c++";
  if (const std::string target = target_of(compiler); !target.empty()) recipe.flags.push_back("--target=" + target);
  for (const Words& option : group_options(expand_response_files({program + 1, command.end()}, folder))) {
    if (option[0] == "-cc1") throw Error("its command is one that clang gave to itself; the command above it counts");
    if (option[0].starts_with("-x")) {
      const std::string language = option.size() > 1 ? option[1] : option[0].substr(2);
      if (language != "none") recipe.language = language;
    } else if (!is_needless(option)) {
      recipe.flags.insert(recipe.flags.end(), option.begin(), option.end());
    }
  }
  if (recipe.language != "c" && recipe.language != "c++") throw Error("it is not a C or C++ source");
  return recipe;
}

}  // namespace pipediff
