#include "run/differences.h"

#include "compare/listing_diff.h"

namespace pipediff {
namespace {

std::string_view listing_of(const Listings& listings, const std::string& name) {
  const auto found = listings.find(name);
  return found == listings.end() ? std::string_view() : found->second;
}

}  // namespace

void add_ir_diffs(ModuleResult& module, Inspection& baseline, Inspection& candidate) {
  std::vector<std::string> names;
  for (const FunctionResult& function : module.functions)
    if (function.ir_status == Status::differs) names.push_back(function.name);
  for (const GlobalResult& global : module.globals) names.push_back(global.name);
  const Listings left = baseline.listings(names);
  const Listings right = candidate.listings(names);
  for (FunctionResult& function : module.functions)
    if (function.ir_status == Status::differs)
      function.diff = diff_listings(listing_of(left, function.name), listing_of(right, function.name));
  // An anonymous constant's name may belong to another constant on the other side.
  for (GlobalResult& global : module.globals)
    global.diff = diff_listings(global.only_in == Side::candidate ? "" : listing_of(left, global.name),
                                global.only_in == Side::baseline ? "" : listing_of(right, global.name));
}

void add_assembly_diffs(ModuleResult& module, const Listings& baseline, const Listings& candidate) {
  for (FunctionResult& function : module.functions)
    if (function.codegen_status == Status::differs)
      function.assembly_diff = diff_listings(listing_of(baseline, function.name), listing_of(candidate, function.name));
}

}  // namespace pipediff
