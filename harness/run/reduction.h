// From a symptom in a real module to a reproducer.
#pragma once

#include "model/reproducer.h"
#include "run/corpus.h"
#include "run/symptom.h"

namespace pipediff {

/// `program` is how to link and run the module, for a miscompile.
Reproducer reduce(Lane& lane, const Pair<Variant>& variants, const RunSettings& settings, Symptom symptom,
                  const ModuleInput& input, const Program& program, double seconds);

}  // namespace pipediff
