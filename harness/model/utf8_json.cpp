#include "model/utf8_json.h"

#include "model/json.h"

namespace pipediff {

std::string as_in_json(const std::string& text) { return Json::parse(json_text(text)).get<std::string>(); }

}  // namespace pipediff
