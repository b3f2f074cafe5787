#include "worker/bitcode_streams.h"

#include <boost/endian/conversion.hpp>

namespace pipediff {

// After its magic number, a file is a row of blocks. Each starts with two words: the first has 1 in its low two bits,
// and the second counts the words that follow.
std::vector<std::string_view> bitcode_streams(std::string_view section) {
  constexpr std::string_view magic = "BC\xC0\xDE";
  constexpr size_t word = 4;
  const auto word_at = [&](size_t offset) -> size_t {
    return boost::endian::load_little_u32(reinterpret_cast<const unsigned char*>(section.data() + offset));
  };
  std::vector<std::string_view> streams;
  for (size_t end = 0, start = 0; (start = section.find(magic, end)) != std::string_view::npos;) {
    end = start + magic.size();
    while (end + 2 * word <= section.size() && word_at(end) % 4 == 1) end += (2 + word_at(end + word)) * word;
    if (end > start + magic.size()) streams.push_back(section.substr(start, end - start));
  }
  return streams;
}

}  // namespace pipediff
