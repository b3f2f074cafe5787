#include "model/protocol.h"

#include "model/binary_archive.h"

namespace pipediff {

// A trace has an event for every pass on every function, which are too many to copy field by field.
void save(cereal::BinaryOutputArchive& archive, const std::vector<PassEvent>& events) {
  archive(events.size(), cereal::binary_data(events.data(), events.size() * sizeof(PassEvent)));
}

void load(cereal::BinaryInputArchive& archive, std::vector<PassEvent>& events) {
  size_t count = 0;
  archive(count);
  events.resize(count);
  archive(cereal::binary_data(events.data(), count * sizeof(PassEvent)));
}

PIPEDIFF_BINARY(Request)
PIPEDIFF_BINARY(Reply)

}  // namespace pipediff
