// Lets a struct or an enum list its members once, for both the JSON and the binary encoding.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#define PIPEDIFF_FIELDS(...)                                  \
  static constexpr std::string_view field_list{#__VA_ARGS__}; \
  auto fields() { return std::tie(__VA_ARGS__); }             \
  auto fields() const { return std::tie(__VA_ARGS__); }

#define PIPEDIFF_ENUM(Name, ...)   \
  enum class Name { __VA_ARGS__ }; \
  constexpr std::string_view enumerator_list(Name) { return #__VA_ARGS__; }

namespace pipediff {

template <class T>
concept Record = requires { T::field_list; };

template <class T>
concept NamedEnum = requires(T value) { enumerator_list(value); };

/// Splits "a_b, c" into "a_b" and "c", writing each underscore as `joiner`.
std::vector<std::string> split_identifiers(std::string_view list, char joiner);

/// Enumerators as users see them: `out_of_memory` is "out-of-memory".
template <NamedEnum Enum>
const std::vector<std::string>& enum_names() {
  static const auto names = split_identifiers(enumerator_list(Enum{}), '-');
  return names;
}

template <NamedEnum Enum>
const std::string& name_of(Enum value) {
  return enum_names<Enum>().at(static_cast<size_t>(value));
}

template <NamedEnum Enum>
std::optional<Enum> enum_named(std::string_view name) {
  const auto& names = enum_names<Enum>();
  for (size_t i = 0; i < names.size(); ++i)
    if (names[i] == name) return static_cast<Enum>(i);
  return std::nullopt;
}

/// One value for each side of a comparison.
template <class T>
struct Pair {
  T baseline{};
  T candidate{};
  PIPEDIFF_FIELDS(baseline, candidate)

  bool operator==(const Pair&) const = default;
};

}  // namespace pipediff
