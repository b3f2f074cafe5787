#include "compare/tally.h"

namespace pipediff {

void Tally::add(Tally other) {
  modules.merge(other.modules);
  for (const auto& [opcode, counts] : other.opcodes) {
    Pair<int64_t>& sum = opcodes[opcode];
    sum = {sum.baseline + counts.baseline, sum.candidate + counts.candidate};
  }
  costs.add_modules(other.costs);
  if (other.pipelines_from && *other.pipelines_from < pipelines_from.value_or(INT64_MAX)) {
    pipelines_from = other.pipelines_from;
    pipelines = std::move(other.pipelines);
  }
}

void Tally::move_into(Comparison& comparison, Counter counter, std::optional<double> resolve_percent) && {
  comparison.modules.reserve(modules.size());
  for (auto& [place, module] : modules) {
    comparison.modules.push_back(std::move(module));
    if (comparison.portion) comparison.portion->places.push_back(place);
  }
  modules.clear();
  comparison.opcodes = std::move(opcodes);
  comparison.pipelines = std::move(pipelines);
  if (comparison.portion) comparison.portion->pipelines_from = pipelines_from;
  if (costs.rounds() == 0) return;
  comparison.time = costs.report(counter);
  if (resolve_percent) comparison.time->resolution = {*resolve_percent, 100 * costs.resolution() <= *resolve_percent};
}

}  // namespace pipediff
