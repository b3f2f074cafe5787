#include "fuzz/fuzz.h"
#include "model/variant.h"

namespace pipediff {

void parse(std::string_view input) {
  const auto [text, folder] = two_parts(input);
  static const Variant base = parse_variant("O3 late-licm=off");
  const Variant variant = parse_variant(text, &base, std::string(folder));
  const Variant again = read_back([&] { return parse_variant(variant.text); });
  const auto meaning = [](const Variant& one) {
    return std::tuple(one.text, one.pipeline, one.plugins, one.llvm, one.probes, one.lto, one.pgo, one.profile,
                      one.flags, one.edits.size());
  };
  require(meaning(again) == meaning(variant), "a variant's text parses back to it");
}

}  // namespace pipediff
