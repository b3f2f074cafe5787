// From a symptom in a real module to a reproducer.
#pragma once

#include "model/reproducer.h"
#include "run/symptom.h"

namespace pipediff {

Reproducer reduce(Lane& lane, const Pair<Variant>& variants, RunSettings settings, Symptom symptom,
                  const ModuleInput& input, double seconds);

}  // namespace pipediff
