#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace pipediff {

/// A wrong call, bad input or a fault of ours: exit status 2. A failure of LLVM is a result, never an Error.
class Error : public std::runtime_error {
 public:
  template <class... Args>
  explicit Error(fmt::format_string<Args...> format, Args&&... args)
      : std::runtime_error(fmt::format(format, std::forward<Args>(args)...)) {}
};

/// What `errno` says.
std::string system_message();

/// The entry of `valid` that takes the fewest edits to reach from `wrong`; empty if there is no entry.
std::string nearest_name(std::string_view wrong, const std::vector<std::string>& valid);

/// "unknown KIND 'WRONG'; did you mean 'NEAREST'?"
std::string unknown_name(std::string_view kind, std::string_view wrong, const std::vector<std::string>& valid);

}  // namespace pipediff
