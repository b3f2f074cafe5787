#pragma once

#include <llvm/IR/Module.h>

#include "model/input_facts.h"

namespace pipediff {

InputFacts facts_of(const llvm::Module& module);

}  // namespace pipediff
