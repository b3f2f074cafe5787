#include "worker/pipeline.h"

#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/xxhash.h>

#include "model/error.h"
#include "worker/listing.h"
#include "worker/llvm_compat.h"
#include "worker/monitored_pass.h"
#include "worker/options.h"
#include "worker/pipeline_edits.h"

namespace pipediff {
namespace {

std::optional<llvm::PGOOptions> pgo_options(const Variant& variant, Phase phase) {
  using Options = llvm::PGOOptions;
  const bool debug_info = tool_options().debug_info_for_profiling;
  // The linker is told of a sample profile, and of nothing else.
  if (phase == Phase::post_link) {
    if (variant.pgo != Pgo::sample_use) return std::nullopt;
    return compat::pgo_options(variant.profile, Options::SampleUse, false, true);
  }
  switch (variant.pgo) {
    case Pgo::generate: return compat::pgo_options(variant.profile, Options::IRInstr, false, debug_info);
    case Pgo::use: return compat::pgo_options(variant.profile, Options::IRUse, false, debug_info);
    case Pgo::sample_use: return compat::pgo_options(variant.profile, Options::SampleUse, variant.probes, debug_info);
    case Pgo::none: break;
  }
  if (!variant.probes && !debug_info) return std::nullopt;
  return compat::pgo_options("", Options::NoAction, variant.probes, debug_info);
}

llvm::OptimizationLevel link_level(const Variant& variant) {
  const std::string level = optimisation_level(variant);
  using Levels = llvm::OptimizationLevel;
  return level == "O0" ? Levels::O0 : level == "O1" ? Levels::O1 : level == "O3" ? Levels::O3 : Levels::O2;
}

std::unique_ptr<llvm::PassBuilder> make_builder(const Variant& variant, const PipelineContext& context, Phase phase) {
  llvm::PipelineTuningOptions tuning;
  tuning.LoopUnrolling = !tool_options().disable_loop_unrolling;
  if (phase == Phase::post_link)
    tuning.LoopVectorization = tuning.SLPVectorization = link_level(variant).getSpeedupLevel() > 1;
  auto builder =
      std::make_unique<llvm::PassBuilder>(context.target, tuning, pgo_options(variant, phase), context.callbacks);
  register_plugins(*builder);
  return builder;
}

/// The offsets of the commas outside all brackets, and of the end.
std::vector<size_t> element_ends(std::string_view text) {
  std::vector<size_t> ends;
  int depth = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    depth += (text[i] == '(' ? 1 : 0) - (text[i] == ')' ? 1 : 0);
    if (text[i] == ',' && depth == 0) ends.push_back(i);
  }
  ends.push_back(text.size());
  return ends;
}

PassNodes parse_pipeline(PassParser& parser, llvm::StringRef text, uint64_t origin) {
  const auto parse = [&](llvm::StringRef part) {
    origin = mix(origin, llvm::xxh3_64bits(part));
    auto nodes = parser.parse(Level::module, part, origin);
    if (!nodes) throw Error("{}", explain_parse_error(nodes.takeError(), parser));
    return std::move(*nodes);
  };
  if (text.empty()) return {};
  // Element by element, so that "A,B" and "A,C" are known to share A. If the first element is not a module pass,
  // LLVM puts the whole text into one adaptor, which cannot be shared in part.
  const std::vector<size_t> ends = element_ends(text);
  PassNodes nodes = parse(text.take_front(ends[0]));
  if (ends.size() == 1) return nodes;
  const bool adapted =
      nodes.size() == 1 && !nodes.front().groups.empty() && !text.starts_with(nodes.front().text + "(");
  if (adapted) return parse(text);
  for (size_t i = 1; i < ends.size(); ++i) {
    PassNodes more = parse("no-op-module," + text.slice(ends[i - 1] + 1, ends[i]).str());
    nodes.splice(nodes.end(), more, std::next(more.begin()), more.end());
  }
  return nodes;
}

PassNodes build_phase(const Variant& variant, const PipelineContext& context, Phase phase, llvm::PassBuilder& builder,
                      uint64_t origin) {
  PassParser parser(builder);
  const bool thin = variant.lto == Lto::thin;
  if (phase == Phase::optimise) return parse_pipeline(parser, variant.pipeline, origin);
  if (phase == Phase::pre_link)
    return parse_pipeline(parser, fmt::format("{}lto-pre-link<{}>", thin ? "thin" : "", optimisation_level(variant)),
                          origin);
  const llvm::OptimizationLevel level = link_level(variant);
  return parser.take_apart(thin ? builder.buildThinLTODefaultPipeline(level, context.summary)
                                : builder.buildLTODefaultPipeline(level, context.summary),
                           mix(origin, level.getSpeedupLevel() * 2 + (thin ? 1 : 0)));
}

class Describer {
 public:
  explicit Describer(Phase phase) : phase_(phase) {
    pipeline_.passes.push_back(
        {.name = "module", .text = "module", .phase = phase, .container = true, .implicit = true});
  }

  BuiltPipeline describe(const PassGroup& root) && {
    for (const PassNode& step : root.nodes) pipeline_.steps.push_back(add(step, 0, false));
    return std::move(pipeline_);
  }

 private:
  uint64_t add(const PassNode& node, uint32_t depth, bool implicit) {
    const uint32_t occurrence = ++(implicit ? implicit_occurrences_ : occurrences_)[node.name];
    pipeline_.passes.push_back({node.name, node.text, phase_, depth, occurrence, !node.groups.empty(), implicit});
    uint64_t key = node.origin;
    for (const PassGroup& group : node.groups) {
      for (const PassNode& child : group.nodes) key = mix(key, add(child, depth + 1, group.implicit));
      key = mix(key, 0);
    }
    return key;
  }

  Phase phase_;
  BuiltPipeline pipeline_;
  llvm::StringMap<uint32_t> occurrences_, implicit_occurrences_;
};

bool contains_pass(const PassGroup& group, llvm::ArrayRef<llvm::StringRef> names) {
  return llvm::any_of(group.nodes, [&](const PassNode& node) {
    return llvm::is_contained(names, node.name) ||
           llvm::any_of(node.groups, [&](const PassGroup& inner) { return contains_pass(inner, names); });
  });
}

// LLVM ignores these options without a word in a pipeline that has no place for them.
void check_options_took_effect(const Variant& variant, const PassGroup& first_phase) {
  const auto require = [&](bool asked, std::string_view modifier, llvm::StringRef pass) {
    if (asked && !contains_pass(first_phase, pass))
      throw Error(
          "'{}' finds nothing to act on: LLVM does not add {} to this pipeline; start with default<…> or a pre-link "
          "pipeline",
          modifier, pass.str());
  };
  require(variant.probes, "probes", "pseudo-probe");
  require(variant.pgo != Pgo::none, variant.pgo == Pgo::generate ? "pgo-gen" : "the profile",
          profile_pass(variant.pgo));
}

}  // namespace

Pipeline::Pipeline(const Variant& variant, const PipelineContext& context) {
  const uint64_t origin =
      llvm::xxh3_64bits(fmt::format("{} {} {}", variant.probes, name_of(variant.pgo), variant.profile));
  // An anchor counts through both phases of LTO, so both are built, and one is kept.
  std::vector<PhaseTree> phases;
  std::vector<std::unique_ptr<llvm::PassBuilder>> builders;
  for (const Phase phase : context.phase == Phase::optimise ? std::vector{Phase::optimise}
                                                            : std::vector{Phase::pre_link, Phase::post_link}) {
    builders.push_back(make_builder(variant, context, phase));
    phases.push_back({phase, {.nodes = build_phase(variant, context, phase, *builders.back(), origin)}});
  }
  check_options_took_effect(variant, phases.front().root);
  const size_t kept = context.phase == Phase::post_link ? 1 : 0;
  builder_ = std::move(builders[kept]);
  PassParser parser(*builder_);
  for (const Edit& edit : variant.edits) apply_edit(edit, phases, parser, origin);

  description_ = Describer(context.phase).describe(phases[kept].root);
  uint32_t position = 1;
  const PassWrapper wrap = [&](AnyPass pass, uint32_t own_position, bool container) {
    return monitored(std::move(pass), *context.monitor, own_position, container);
  };
  for (PassNode& step : phases[kept].root.nodes) steps_.push_back(put_together(std::move(step), position, wrap));
  if (!context.print) return;
  llvm::raw_string_ostream text(description_.text);
  llvm::interleave(
      steps_, text, [&](const AnyPass& step) { print_pass(*std::get<0>(step), text, *context.callbacks); }, ",");
}

Pipeline::Pipeline(Pipeline&&) noexcept = default;
Pipeline::~Pipeline() = default;

llvm::ModulePassManager Pipeline::take_steps(uint32_t first, uint32_t end) {
  return module_manager(
      {std::make_move_iterator(steps_.begin() + first), std::make_move_iterator(steps_.begin() + end)});
}

std::optional<uint32_t> Pipeline::step_named(std::string_view name) const {
  uint32_t step = 0;
  for (const PassEntry& pass : description_.passes) {
    if (pass.depth > 0 || pass.implicit) continue;
    if (pass.name == name) return step;
    ++step;
  }
  return std::nullopt;
}

const char* profile_pass(Pgo pgo) {
  return std::array{"", "pgo-instr-gen", "pgo-instr-use", "sample-profile"}.at(static_cast<size_t>(pgo));
}

}  // namespace pipediff
