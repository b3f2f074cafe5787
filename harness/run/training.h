// Makes a variant's profile: instrument, link, train, merge.
#pragma once

#include "run/program_build.h"

namespace pipediff {

bool needs_training(const Variant& variant);

/// The variant with its profile, which lasts as long as this does, and the modules to give it.
class Training {
 public:
  /// An Error says which step failed.
  Training(Lane& lane, const Program& program, const ProgramEntrant& entrant, Limits limits);

  ProgramEntrant entrant() const { return {&variant_, modules_}; }

 private:
  void train(Lane& lane, Program program, const ProgramEntrant& instrumented, Limits limits) const;
  void make_instrumentation_profile(Lane& lane, const Program& program, Limits limits);
  void make_sample_profile(Lane& lane, const Program& program, Limits limits);
  fs::path merged_profile() const { return scratch_.path() / "training.profdata"; }

  ScratchFolder scratch_;
  Variant variant_;
  std::vector<std::shared_ptr<const ModuleInput>> modules_;
};

}  // namespace pipediff
