#pragma once

#include <string>
#include <string_view>

namespace pipediff {

std::string gzip(std::string_view bytes);
std::string gunzip(std::string_view packed);

}  // namespace pipediff
