// The opt and llc commands that do what a variant does.
#pragma once

#include "model/reproducer.h"
#include "run/lane.h"

namespace pipediff {

struct Demonstration {
  CommandChain commands;
  std::string output;
};

/// The commands are run and their output is compared with ours, unless the variant `fails` on the module. Where no
/// stock commands agree, as for an edit that pipeline text cannot express, the command is `pipediff emit`.
Demonstration demonstrate(Lane& lane, const Variant& variant, const std::string& module, bool machine_code, bool fails);

/// With the flag, if any, that makes opt optimise the module as the build of a program does.
Variant as_in_program(Lane& lane, const Variant& variant, const ModuleInput& input);

}  // namespace pipediff
