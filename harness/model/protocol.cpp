#include "model/protocol.h"

#include "model/binary_archive.h"

namespace pipediff {

PIPEDIFF_BINARY(Request)
PIPEDIFF_BINARY(Reply)

}  // namespace pipediff
