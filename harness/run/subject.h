// A corpus entry, ready to be put through variants.
#pragma once

#include "compare/blame.h"
#include "run/front_end.h"
#include "run/race.h"

namespace pipediff {

/// One variant's result, and if it was traced, the means to look back on it.
struct Outcome {
  SideResult result;
  std::optional<TracedSide> trace;
};

class Subject {
 public:
  Subject(Lane& lane, const CorpusEntry& entry, const FrontEnd& front_end)
      : lane_(lane), entry_(entry), front_end_(front_end) {}

  /// Of the unoptimised IR; empty if there is none.
  std::string input_digest(const Variant& variant);

  /// A guess at how long it takes to compile, in no unit.
  int64_t size(const Variant& variant);

  /// An input that cannot be read is that variant's failure.
  std::vector<Outcome> run(const std::vector<const Variant*>& variants, const RaceSettings& settings);

  /// Whether a fresh process finds what the checks say, on both sides.
  bool passes_spot_checks(Pair<const Variant*> variants, Pair<std::vector<SpotCheck>> checks, RaceSettings settings);

  /// Null if it cannot be read.
  std::shared_ptr<const ModuleInput> input(const Variant& variant) { return read(variant).input; }

 private:
  struct Read {
    std::shared_ptr<const ModuleInput> input;
    std::string digest;
    std::string problem;
  };
  const Read& read(const Variant& variant);

  Lane& lane_;
  const CorpusEntry& entry_;
  const FrontEnd& front_end_;
  std::map<std::vector<std::string>, Read> inputs_;
};

}  // namespace pipediff
