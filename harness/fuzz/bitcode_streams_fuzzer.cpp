#include "fuzz/fuzz.h"
#include "worker/bitcode_streams.h"

namespace pipediff {

void parse(std::string_view input) {
  const char* covered = input.data();
  for (const std::string_view stream : bitcode_streams(input)) {
    require(stream.data() >= covered && stream.end() <= input.end(), "streams lie in the section, one after another");
    covered = stream.end();
  }
}

}  // namespace pipediff
