// lld, through clang: for its verdict on each symbol before LTO, and for the final link.
#pragma once

#include "model/protocol.h"
#include "run/corpus.h"
#include "run/toolchain.h"

namespace pipediff {

struct LinkRecipe {
  const Toolchain* toolchain = nullptr;
  const Program* program = nullptr;
  std::string triple;
  bool uses_cxx = false;
  bool position_independent = false;
  bool instrumented = false;
  /// lld reads bitcode in its place among the inputs, and the objects that LTO makes of it after all libraries. That
  /// order decides the slots of the PLT and the layout. So this bitcode takes that place, and the objects come last.
  std::string stand_in;
};

/// For each module, the letters of llvm-lto2's -r option for each of its symbols. Only the real linker knows what
/// the start-up files and the libraries define and use. An Error gives its complaint.
std::vector<std::vector<std::string>> resolve_symbols(const LinkRecipe& recipe,
                                                      const std::vector<ModuleInput>& modules);

/// The executable's bytes.
std::string link_objects(const LinkRecipe& recipe, const std::vector<ModuleInput>& objects);

/// The size of an ELF file's .text section.
std::optional<int64_t> text_section_bytes(std::string_view executable);

}  // namespace pipediff
