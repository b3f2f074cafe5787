// The JSON library recurses once for each level when it copies or prints a value, and when it reads MessagePack.
#pragma once

#include <string_view>

namespace pipediff {

/// Each refuses values that nest too deep. Faults of syntax are left to the parser.
void check_json_nesting(std::string_view text);
void check_msgpack_nesting(std::string_view bytes);

}  // namespace pipediff
