// JSON for every struct with PIPEDIFF_FIELDS. Slow to compile: to read or write a report, use report_json.h.
#pragma once

#include <nlohmann/json.hpp>

#include "model/error.h"
#include "model/fields.h"

namespace pipediff {

using Json = nlohmann::ordered_json;

/// Bytes that are not UTF-8, which symbol names may hold, become U+FFFD.
inline std::string json_text(const Json& json, int indent = 1) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

template <class T>
concept Optional = std::same_as<T, std::optional<typename T::value_type>>;

template <class T, class Visit>
void for_each_field(T& record, Visit visit) {
  static const auto names = split_identifiers(T::field_list, '_');
  auto name = names.begin();
  std::apply([&](auto&... field) { (visit(*name++, field), ...); }, record.fields());
}

template <Record T>
void to_json(Json& json, const T& record) {
  json = Json::object();
  for_each_field(record, [&]<class Field>(const std::string& name, const Field& field) {
    if constexpr (!Optional<Field>)
      json[name] = field;
    else if (field)
      json[name] = *field;
  });
}

/// A missing field keeps its default, so that a file from before the field existed still opens.
template <Record T>
void from_json(const Json& json, T& record) {
  if (!json.is_object()) throw Error("expected an object, not {}", json.type_name());
  for_each_field(record, [&]<class Field>(const std::string& name, Field& field) {
    const auto value = json.find(name);
    if (value == json.end()) return;
    if constexpr (Optional<Field>)
      value->get_to(field.emplace());
    else
      value->get_to(field);
  });
}

}  // namespace pipediff

template <pipediff::NamedEnum Enum>
struct nlohmann::adl_serializer<Enum> {
  static void to_json(pipediff::Json& json, Enum value) { json = pipediff::name_of(value); }
  static void from_json(const pipediff::Json& json, Enum& value) {
    const auto name = json.get<std::string>();
    const auto named = pipediff::enum_named<Enum>(name);
    if (!named) throw pipediff::Error("{}", pipediff::unknown_name("value", name, pipediff::enum_names<Enum>()));
    value = *named;
  }
};
