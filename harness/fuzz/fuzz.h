// A target defines `parse`. It may throw Error; any other exception, a crash or a failed `require` is a finding.
#pragma once

#include "model/error.h"
#include "store/files.h"

namespace pipediff {

void parse(std::string_view input);

void require(bool holds, std::string_view what);

/// Writes a file in a folder that lasts as long as the process.
fs::path scratch_file(const fs::path& name, std::string_view content);

/// For a target that reads two files: the input up to its first form feed, and after it.
std::pair<std::string_view, std::string_view> two_parts(std::string_view input);

/// Flips the bits of a file that are set in `damage`, which may also make it longer.
void apply_damage(const fs::path& file, std::string_view damage);

/// What we have written must be readable, so here an Error is a finding too.
template <class Read>
auto read_back(Read read) try {
  return read();
} catch (const Error& error) {
  throw std::logic_error(error.what());
}

}  // namespace pipediff
