#include "run/linker.h"

#include <elf.h>
#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <cstring>

#include "compare/listing_diff.h"
#include "model/error.h"
#include "run/subprocess.h"

namespace pipediff {
namespace {

constexpr Limits link_limits{1800, int64_t{16} << 30};

fs::path object_path(const ScratchFolder& scratch, size_t index) { return scratch.path() / fmt::format("{}.o", index); }

/// The first complaint, with the lines that say where.
std::string complaint(const Completed& link) {
  const size_t start = link.errors.find("error: ");
  if (start == std::string::npos) return link.ending();
  std::string text = link.errors.substr(
      start + 7, std::min(link.errors.find("\n\n", start), link.errors.find("\nclang", start)) - start - 7);
  boost::replace_all(text, "\n>>>", ";");
  return text.substr(0, 500);
}

void run_linker(const LinkRecipe& recipe, const std::vector<ModuleInput>& files, const ScratchFolder& scratch,
                const std::vector<std::string>& options) {
  std::vector<std::string> arguments{recipe.toolchain->tool("clang"),
                                     recipe.uses_cxx ? "--driver-mode=g++" : "--driver-mode=gcc",
                                     "-w",
                                     "-fuse-ld=lld",
                                     "--ld-path=" + recipe.toolchain->tool("ld.lld").string(),
                                     "-o",
                                     scratch.path() / "program"};
  if (!recipe.triple.empty()) arguments.push_back("--target=" + recipe.triple);
  if (!recipe.position_independent) arguments.emplace_back("-no-pie");
  if (recipe.instrumented) arguments.emplace_back("-fprofile-generate");
  const auto scratch_file = [&](const char* name, std::string_view content) {
    write_file(scratch.path() / name, content, Durability::disposable);
    return scratch.path() / name;
  };
  std::vector<std::string> paths;
  for (size_t i = 0; i < files.size(); ++i)
    write_file(paths.emplace_back(object_path(scratch, i)), files[i].bytes, Durability::disposable);
  if (recipe.stand_in.empty()) {
    arguments.insert(arguments.end(), paths.begin(), paths.end());
  } else {
    // A script is all that clang puts after its own libraries. What LTO makes of the stand-in would only be padding.
    const std::string script = fmt::format(
        "INPUT(\"{}\") OVERWRITE_SECTIONS {{ /DISCARD/ : {{ */program.lto.o(*) }} }}", fmt::join(paths, "\" \""));
    arguments.insert(arguments.end(), {scratch_file("stand-in.o", recipe.stand_in), "-Wl,--lto-O0", "-T",
                                       scratch_file("last.ld", script)});
  }
  for (const auto* more : {&recipe.program->link_flags, &options})
    arguments.insert(arguments.end(), more->begin(), more->end());
  arguments.emplace_back("-lm");
  const Completed link = run_command({arguments, recipe.program->folder}, link_limits);
  if (link.succeeded()) return;
  std::string message = complaint(link);
  for (size_t i = 0; i < files.size(); ++i)
    boost::replace_all(message, object_path(scratch, i).string(), files[i].name);
  throw Error("the link fails: {}; check the program's modules and its link flags", message);
}

template <class Header>
std::optional<Header> header_at(std::string_view file, uint64_t offset) {
  if (offset > file.size() || file.size() - offset < sizeof(Header)) return std::nullopt;
  Header header;
  std::memcpy(&header, &file[offset], sizeof header);
  return header;
}

}  // namespace

std::vector<std::vector<std::string>> resolve_symbols(const LinkRecipe& recipe,
                                                      const std::vector<ModuleInput>& modules) {
  const ScratchFolder scratch;
  // The other options stop lld before it optimises or generates anything.
  run_linker(recipe, modules, scratch,
             {"-Wl,--save-temps=resolution,--thinlto-index-only,--lto-emit-llvm,--lto-newpm-passes=no-op-module,--"
              "disable-verify"});
  const std::string listing = read_file(scratch.path() / "program.resolution.txt");
  std::vector<std::vector<std::string>> resolutions;
  for (const std::string_view line : split_lines(listing)) {
    if (line.starts_with("-r="))
      resolutions.back().emplace_back(line.substr(line.rfind(',') + 1));
    else
      resolutions.emplace_back();
  }
  if (resolutions.size() != modules.size())
    throw Error("a library in the link flags holds bitcode; list its sources in the program instead");
  return resolutions;
}

std::string link_objects(const LinkRecipe& recipe, const std::vector<ModuleInput>& objects) {
  const ScratchFolder scratch;
  run_linker(recipe, objects, scratch, {});
  return read_file(scratch.path() / "program");
}

std::optional<int64_t> text_section_bytes(std::string_view executable) {
  const auto file = header_at<Elf64_Ehdr>(executable, 0);
  if (!file || file->e_ident[EI_CLASS] != ELFCLASS64) return std::nullopt;
  const auto section = [&](uint64_t index) {
    return header_at<Elf64_Shdr>(executable, file->e_shoff + index * sizeof(Elf64_Shdr));
  };
  const auto names = section(file->e_shstrndx);
  for (uint64_t i = 0; names && i < file->e_shnum && section(i); ++i)
    if (executable.substr(names->sh_offset + section(i)->sh_name).starts_with(std::string_view(".text\0", 6)))
      return section(i)->sh_size;
  return std::nullopt;
}

}  // namespace pipediff
