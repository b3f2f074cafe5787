#include "run/inspect.h"

#include <algorithm>

#include "compare/program_merge.h"

namespace pipediff {

namespace {

Worker loaded(Lane& lane, const std::string& llvm, ModuleInput input, Ignored ignored) {
  const Variant plain{.text = "none", .llvm = llvm};
  const std::string name = input.name;
  Worker process = lane.server(plain).process->fork();
  try {
    process->call<Loaded>(Load{.input = std::move(input), .variants = {plain}, .ignored = ignored});
  } catch (const Error& error) {
    throw Error("cannot read '{}': {}", name, error.what());
  }
  return process;
}

}  // namespace

Inspection::Inspection(Lane& lane, const std::string& llvm, ModuleInput input, Ignored ignored) {
  units_.emplace_back(UnitCode(), loaded(lane, llvm, std::move(input), ignored));
}

Inspection::Inspection(Lane& lane, const std::string& llvm, const std::vector<UnitCode>& units, Ignored ignored) {
  for (const UnitCode& unit : units)
    units_.emplace_back(UnitCode{unit.name, unit.ambiguous}, loaded(lane, llvm, {"an output", unit.bitcode}, ignored));
}

IrObservation Inspection::observation() {
  IrObservation whole;
  for (const auto& [unit, process] : units_)
    merge_unit(whole, process->call<Finished>(Run{.outputs = Outputs{.observation = true}}).observation.ir, unit);
  return whole;
}

Listings Inspection::listings(const std::vector<std::string>& names) {
  Listings whole;
  for (const auto& [unit, process] : units_) {
    List request{names};
    request.names.insert(request.names.end(), unit.ambiguous.begin(), unit.ambiguous.end());
    // A definition takes the place of another unit's declaration.
    for (auto& [name, text] : process->call<Listings>(request))
      if (std::string& known = whole[name_in_program(unit, name)];
          known.empty() || (known.starts_with("declare") && text.starts_with("define")))
        known = std::move(text);
  }
  return whole;
}

PassList passes_of(Lane& lane, const Variant& variant) {
  const Server& server = lane.server(variant);
  const ModuleInput empty{"empty", fmt::format("target triple = \"{}\"", server.llvm.host_triple)};
  PassList passes;
  for (const Phase phase :
       variant.lto == Lto::none ? std::vector{Phase::optimise} : std::vector{Phase::pre_link, Phase::post_link})
    std::ranges::move(server.process->fork()->call<Loaded>(Load{empty, {variant}, phase}).pipelines[0].passes,
                      std::back_inserter(passes));
  return passes;
}

}  // namespace pipediff
