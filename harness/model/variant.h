// One side of a comparison: a pipeline and its modifiers.
#pragma once

#include "model/fields.h"

namespace pipediff {

PIPEDIFF_ENUM(Phase, optimise, pre_link, link, post_link, codegen)
PIPEDIFF_ENUM(Lto, none, thin, full)
PIPEDIFF_ENUM(Pgo, none, generate, use, sample_use)
PIPEDIFF_ENUM(EditKind, drop, before, after, late_licm_off, late_licm_inner, late_licm_outer)

/// Selects passes of the built pipeline: `licm`, `licm@2`, `post-link/licm@last`.
struct Anchor {
  static constexpr int every = 0;
  static constexpr int last = -1;

  std::optional<Phase> phase;
  std::string pass;
  int occurrence = every;
  PIPEDIFF_FIELDS(phase, pass, occurrence)
};

struct Edit {
  EditKind kind = EditKind::drop;
  Anchor anchor;
  std::string inserted;
  std::string spelling;  ///< As the user wrote it, for messages.
  PIPEDIFF_FIELDS(kind, anchor, inserted, spelling)
};

struct Variant {
  std::string text;      ///< The pipeline written out, then the modifiers. It parses back to this variant.
  std::string pipeline;  ///< For `opt -passes=`; empty for `none`.
  std::vector<Edit> edits;
  std::vector<std::string> flags;
  std::vector<std::string> plugins;
  std::string llvm;  ///< Empty for the LLVM that pipediff was built with.
  bool probes = false;
  bool strip_debug = false;
  Lto lto = Lto::none;
  Pgo pgo = Pgo::none;
  std::string profile;  ///< Empty where a training run is to make the profile.
  PIPEDIFF_FIELDS(text, pipeline, edits, flags, plugins, llvm, probes, strip_debug, lto, pgo, profile)
};

/// Text that starts with '+' extends `base`. Relative paths start at `folder`.
Variant parse_variant(std::string_view text, const Variant* base = nullptr, const std::string& folder = "");

/// The level of the last standard pipeline in the variant ("O3", "Oz"), or "O2" where there is none.
std::string optimisation_level(const Variant& variant);

}  // namespace pipediff
