// The definitions behind binary.h, apart from it because cereal is slow to compile.
#pragma once

#include <boost/interprocess/streams/bufferstream.hpp>
#include <cereal/archives/binary.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>

#include "model/binary.h"
#include "model/fields.h"
#include "model/long_text.h"

#define PIPEDIFF_BINARY(Type)                     \
  template std::string encode<Type>(const Type&); \
  template Type decode<Type>(std::string_view);

namespace pipediff {

template <class Archive, Record T>
void serialize(Archive& archive, T& record) {
  std::apply([&](auto&... field) { (archive(field), ...); }, record.fields());
}

template <class Archive>
void save(Archive& archive, const LongText& text) {
  archive(text.str());
}

template <class Archive>
void load(Archive& archive, LongText& text) {
  std::string bytes;
  archive(bytes);
  text = std::move(bytes);
}

template <class T>
std::string encode(const T& value) {
  std::ostringstream stream;
  cereal::BinaryOutputArchive{stream}(value);
  return std::move(stream).str();
}

template <class T>
T decode(std::string_view bytes) {
  boost::interprocess::ibufferstream stream(bytes.data(), bytes.size());
  T value;
  cereal::BinaryInputArchive{stream}(value);
  return value;
}

}  // namespace pipediff
