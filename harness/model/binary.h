// The binary encoding of messages and cache entries. It is private to one build of pipediff.
#pragma once

#include <string>
#include <string_view>

namespace pipediff {

/// Defined in binary_archive.h; a source file that includes that instantiates them for its types.
template <class T>
std::string encode(const T& value);

template <class T>
T decode(std::string_view bytes);

}  // namespace pipediff
