// An LLVM: its tools, and the worker that is built against it.
#pragma once

#include <vector>

#include "model/variant.h"
#include "store/files.h"

namespace pipediff {

struct Toolchain {
  fs::path worker;
  fs::path tools;
  int major = 0;

  /// "clang", "llvm-reduce". It is an error if this LLVM lacks it.
  fs::path tool(const std::string& name) const;
};

/// What `llvm=` names; empty for the default. The worker is built first if it is missing or out of date.
const Toolchain& find_toolchain(const std::string& llvm);

/// The releases that `llvm=NUMBER` finds on this machine, with their CMake folders.
std::vector<std::pair<int, fs::path>> installed_llvms();

/// The running program, and the folders of its helpers and its data, in a build tree or an installation.
const fs::path& own_program();
fs::path helper_folder();
fs::path data_folder();

/// A small C++ file that gives most passes something to do.
inline fs::path sample_source() { return data_folder() / "corpus" / "sample.cpp"; }

/// The one that every other can read the output of.
const Toolchain& oldest_toolchain(const std::vector<Variant>& variants);

}  // namespace pipediff
