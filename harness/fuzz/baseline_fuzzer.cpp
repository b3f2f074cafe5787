#include "fuzz/fuzz.h"
#include "store/baseline_text.h"

namespace pipediff {

void parse(std::string_view input) {
  const std::string text = baseline_to_text(baseline_from_text(input, "input"));
  require(baseline_to_text(read_back([&] { return baseline_from_text(text, "output"); })) == text,
          "a baseline that we write reads back as it was");
}

}  // namespace pipediff
