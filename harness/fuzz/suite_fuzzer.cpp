#include "fuzz/fuzz.h"
#include "run/suite.h"

namespace pipediff {

void parse(std::string_view input) {
  const Suite suite = read_suite(scratch_file("suite.toml", input), [](Settings&) {});
  require(!suite.plans.empty(), "a suite has a comparison");
}

}  // namespace pipediff
