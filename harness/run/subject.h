// A corpus entry, a module or a program, ready to be put through variants.
#pragma once

#include "run/front_end.h"
#include "run/training.h"

namespace pipediff {

class Subject {
 public:
  /// With `executes`, a module that has a `main` is a program.
  Subject(Lane& lane, const CorpusEntry& entry, const FrontEnd& front_end, bool executes = false)
      : lane_(lane), entry_(entry), front_end_(front_end), executes_(executes), program_(entry.program) {}

  /// Makes a program of a lone module if the variants need one, or if it is to be executed and can be.
  void prepare_for(const std::vector<Variant>& variants);

  /// Null for a module.
  const Program* program() const { return program_ ? &*program_ : nullptr; }

  /// Of the unoptimised IR, and of a program's flags and arguments; empty if there is no IR.
  std::string input_digest(const Variant& variant);

  /// Whether it is a program with a source that has not been compiled before, so that no result of it is cached.
  bool is_new(const Variant& variant) const;

  /// A guess at how long it takes to compile, in no unit.
  int64_t size(const Variant& variant);

  /// An input that cannot be read, linked or trained is that variant's failure.
  std::vector<Outcome> run(const std::vector<const Variant*>& variants, const RaceSettings& settings);

  /// The same modules as `like` gets, without optimisation.
  SideResult build_unoptimised(const Variant& like, Limits limits);

  /// Whether a fresh process finds what the checks say, on both sides of a module.
  bool passes_spot_checks(Pair<const Variant*> variants, Pair<const Replay*> replays, RaceSettings settings);

  /// They must be readable.
  const std::vector<std::shared_ptr<const ModuleInput>>& modules(const Variant& variant) {
    return read(variant).modules;
  }
  std::shared_ptr<const ModuleInput> input(const Variant& variant) { return modules(variant).at(0); }

 private:
  struct Read {
    std::vector<std::shared_ptr<const ModuleInput>> modules;
    std::string digest;
    std::string problem;
  };
  Read& read_so_far(const Variant& variant);
  std::shared_ptr<const ModuleInput> read_module(Read& read, size_t index, const Variant& variant) const;
  const Read& read(const Variant& variant);
  ProgramEntrant entrant_for(const Variant& variant, Limits limits);
  std::vector<Outcome> run_module(const std::vector<ProgramEntrant>& entrants, const RaceSettings& settings);

  Lane& lane_;
  const CorpusEntry& entry_;
  const FrontEnd& front_end_;
  bool executes_;
  std::optional<Program> program_;
  std::map<std::vector<std::string>, Read> inputs_;
  std::map<std::string, Training> trainings_;
};

}  // namespace pipediff
