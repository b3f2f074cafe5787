// JSON for every struct with PIPEDIFF_FIELDS. Slow to compile: to read or write a report, use report_json.h.
#pragma once

#include <nlohmann/json.hpp>

#include "model/error.h"
#include "model/fields.h"
#include "model/long_text.h"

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

inline void to_json(Json& json, const LongText& text) { json = text.str(); }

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

}  // namespace pipediff

template <pipediff::NamedEnum Enum>
struct nlohmann::adl_serializer<Enum> {
  static void to_json(pipediff::Json& json, Enum value) { json = pipediff::name_of(value); }
};
