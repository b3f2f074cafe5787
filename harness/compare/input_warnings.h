// Tells the inputs on which two sides could agree merely because the passes have nothing to do.
#pragma once

#include "model/input_facts.h"
#include "model/variant.h"

namespace pipediff {

void add_facts(InputFacts& total, const InputFacts& part);

/// All that apply, whatever is to be compared.
std::vector<InputWarning> input_warnings(const InputFacts& facts);

/// Those that bear on a side's variant; nothing if there are none.
std::optional<std::vector<InputWarning>> input_warnings(Pair<InputFacts> facts, Pair<const Variant*> variants);

}  // namespace pipediff
