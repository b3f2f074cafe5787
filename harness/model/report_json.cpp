#include "model/report_json.h"

#include "model/json.h"

namespace pipediff {

std::string report_to_json(const Report& report) { return json_text(report) + '\n'; }

Report report_from_json(std::string_view text, std::string_view source) {
  int format = 0;
  try {
    const Json json = Json::parse(text);
    format = json.at("format").get<int>();
    if (format <= report_format) {
      if (!json.contains("comparisons")) throw Error("it has no comparisons");
      return json.get<Report>();
    }
  } catch (const std::exception& error) {
    throw Error("'{}' is not a pipediff report ({}); write one with --json", source, error.what());
  }
  throw Error("'{}' has report format {}, and this pipediff reads up to {}; upgrade pipediff", source, format,
              report_format);
}

}  // namespace pipediff
