#include "run/inspect.h"

#include <algorithm>

namespace pipediff {

Inspection::Inspection(Lane& lane, const std::string& llvm, ModuleInput input, Ignored ignored) {
  const Variant plain{.text = "none", .llvm = llvm};
  const std::string name = input.name;
  process_ = lane.server(plain).process->fork();
  try {
    process_->call<Loaded>(Load{.input = std::move(input), .variants = {plain}, .ignored = ignored});
  } catch (const Error& error) {
    throw Error("cannot read '{}': {}", name, error.what());
  }
}

IrObservation Inspection::observation() {
  return process_->call<Finished>(Run{.outputs = Outputs{.observation = true}}).observation.ir;
}

Listings Inspection::listings(std::vector<std::string> names) {
  return process_->call<Listings>(List{std::move(names)});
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
