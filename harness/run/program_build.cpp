#include "run/program_build.h"

#include <algorithm>
#include <atomic>
#include <numeric>
#include <set>

#include "compare/input_warnings.h"
#include "compare/program_merge.h"
#include "run/diagnosis.h"
#include "run/linker.h"
#include "run/watch.h"

namespace pipediff {
namespace {

using Input = std::shared_ptr<const ModuleInput>;

/// One variant's way through the phases.
struct Build {
  const Variant* variant = nullptr;
  Phase phase = Phase::optimise;
  std::vector<Input> inputs;
  std::function<Input(size_t)> read;
  Variant linker_variant;
  std::vector<Finisher> finished;
  std::map<std::string, std::vector<std::string>> ambiguous;  ///< By module.
  LinkRecipe recipe;
  std::optional<uint32_t> link_position;
  std::vector<TracedUnit> traces;
  SideResult result;

  bool is_going() const { return !result.failure && !inputs.empty(); }
  void fail(const std::string& message) { result.failure = {Status::unreadable, {.message = message}}; }

  template <class Step>
  void attempt(Step step) try {
    if (is_going()) step();
  } catch (const Error& error) {
    fail(error.what());
  }
};

std::string label_of(const ModuleInput& module) { return fs::path(module.name).filename(); }

/// Clang turns on profile inference for the compiler alone, so the linker has it only where the user asks.
Variant for_linker(Variant variant) {
  constexpr std::string_view inference = "-sample-profile-use-profi";
  if (variant.text.find(inference) == std::string::npos) std::erase(variant.flags, inference);
  return variant;
}

std::vector<std::string> exported_by(const Loaded& module) {
  const std::set<std::string_view> local(module.local_names.begin(), module.local_names.end());
  std::vector<std::string> names;
  std::ranges::copy_if(module.definitions, std::back_inserter(names),
                       [&](const auto& name) { return !local.contains(name); });
  return names;
}

bool same_modules(const std::vector<ModuleInput>& one, const std::vector<ModuleInput>& other) {
  return std::ranges::equal(one, other, {}, &ModuleInput::bytes, &ModuleInput::bytes);
}

class ProgramBuilder {
 public:
  ProgramBuilder(Lane& lane, const Program& program, const std::vector<ProgramEntrant>& entrants, RaceSettings settings)
      : lane_(lane), settings_(std::move(settings)) {
    for (const auto& [variant, modules, read] : entrants) {
      Build& build =
          builds_.emplace_back(variant, variant->lto == Lto::none ? Phase::optimise : Phase::pre_link, modules, read);
      build.recipe = {.toolchain = &find_toolchain(variant->llvm),
                      .program = &program,
                      .instrumented = variant->pgo == Pgo::generate || program.instrumented};
      build.result.rounds.resize(settings_.rounds);
      build.result.observation.program.emplace();
    }
  }

  std::vector<Outcome> run() && {
    for (const Phase phase : {Phase::pre_link, Phase::post_link}) {
      run_modules();
      for (Build& build : builds_) {
        if (build.is_going() && phase == Phase::pre_link) survey(build);
        if (build.is_going()) absorb(build);
      }
      lane_.share(builds_.size(), [&](Lane&, size_t i) {
        if (builds_[i].phase != Phase::pre_link) builds_[i].attempt([&] { link_executable(builds_[i]); });
      });
      for (Build& build : builds_)
        if (build.phase == Phase::pre_link) build.attempt([&] { link_for_lto(build); });
    }
    std::vector<Outcome> outcomes;
    for (Build& build : builds_) {
      Outcome& outcome = outcomes.emplace_back(std::move(build.result));
      if (settings_.trace && !outcome.result.failure)
        outcome.trace = merge_traces(outcome.result.passes, std::move(build.traces));
    }
    return outcomes;
  }

 private:
  /// One lane takes a module through all builds, and other lanes take other modules.
  void run_modules() {
    std::vector<size_t> sizes;
    std::vector<std::atomic<size_t>> ends(builds_.size());
    for (size_t i = 0; i < builds_.size(); ++i) {
      Build& build = builds_[i];
      build.finished.assign(ends[i] = build.is_going() ? build.inputs.size() : 0, {});
      sizes.resize(std::max(sizes.size(), build.finished.size()));
      for (size_t module = 0; module < build.finished.size(); ++module)
        if (build.inputs[module]) sizes[module] += build.inputs[module]->bytes.size();
    }
    std::vector<size_t> order(sizes.size());
    std::iota(order.begin(), order.end(), 0);
    if (settings_.pass_limit) {
      for (const size_t module : order) run_module(lane_, module, ends);
    } else {
      std::ranges::stable_sort(order, std::greater(), [&](size_t module) { return sizes[module]; });
      lane_.share(order.size(), [&](Lane& lane, size_t rank) { run_module(lane, order[rank], ends); });
    }
    for (Build& build : builds_)
      for (const Finisher& finisher : build.finished)
        if (!build.result.failure) build.result.failure = finisher.result.failure;
  }

  /// The failure that comes first in link order counts, so a build `ends` at a module that fails.
  void run_module(Lane& lane, size_t module, std::vector<std::atomic<size_t>>& ends) {
    std::vector<Entrant> entrants;
    std::vector<size_t> owners;
    for (size_t i = 0; i < builds_.size(); ++i) {
      Build& build = builds_[i];
      if (module >= ends[i]) continue;
      try {
        if (!build.inputs[module]) build.inputs[module] = build.read(module);
        entrants.push_back({build.variant, build.inputs[module], build.phase});
        owners.push_back(i);
      } catch (const Error& error) {
        build.finished[module].result.failure = {Status::unreadable, {.message = error.what()}};
        ends[i] = module;
      }
    }
    if (entrants.empty()) return;
    std::vector<Finisher> finishers = race_for_objects(lane, entrants);
    for (size_t i = 0; i < finishers.size(); ++i) {
      if (std::optional<SideFailure>& failure = finishers[i].result.failure) {
        failure->details.message = label_of(*entrants[i].input) + ": " + failure->details.message;
        ends[owners[i]] = module;
      }
      builds_[owners[i]].finished[module] = std::move(finishers[i]);
    }
  }

  std::vector<Finisher> race_for_objects(Lane& lane, const std::vector<Entrant>& entrants) {
    RaceSettings settings = settings_;
    settings.in_program = true;
    settings.outputs.object = true;
    // Work that runs once must be common to all sides.
    settings.repeat_prefix |= entrants.size() != builds_.size();
    std::vector<Finisher> finishers = race_and_diagnose(lane, entrants, settings);
    if (settings.outputs.code != CodeFormat::none) add_assembly(lane, entrants, finishers);
    if (settings_.pass_limit) *settings_.pass_limit -= finishers[0].result.bisection.passes_run;
    return finishers;
  }

  /// One run of the code generator gives either an object or assembly.
  void add_assembly(Lane& lane, const std::vector<Entrant>& entrants, std::vector<Finisher>& finishers) const {
    std::vector<Entrant> generating;
    std::vector<SideResult*> results;
    for (size_t i = 0; i < entrants.size(); ++i) {
      if (entrants[i].phase == Phase::pre_link || finishers[i].result.failure) continue;
      generating.push_back(entrants[i]);
      results.push_back(&finishers[i].result);
    }
    std::vector<Finisher> listed = race(lane, generating,
                                        {.outputs = {.observation = true, .code = settings_.outputs.code},
                                         .ignored = settings_.ignored,
                                         .limits = settings_.limits,
                                         .fresh = settings_.fresh,
                                         .in_program = true});
    for (size_t i = 0; i < listed.size(); ++i) {
      results[i]->failure = std::move(listed[i].result.failure);
      results[i]->observation.machine = std::move(listed[i].result.observation.machine);
      results[i]->artifacts.assembly = std::move(listed[i].result.artifacts.assembly);
    }
  }

  /// What the modules have to say about the link.
  static void survey(Build& build) {
    std::map<std::string, int> definitions;
    const Loaded& first = build.finished[0].loaded;
    build.recipe.triple = first.triple;
    build.recipe.position_independent = true;
    const auto target_of = [](const Loaded& module) { return module.triple.empty() ? "no target" : module.triple; };
    for (size_t i = 0; i < build.finished.size(); ++i) {
      const Loaded& module = build.finished[i].loaded;
      if (module.triple.substr(0, module.triple.find('-')) != first.triple.substr(0, first.triple.find('-')))
        return build.fail(fmt::format("'{}' is for {}, but '{}' for {}; a program has one target",
                                      build.inputs[0]->name, target_of(first), build.inputs[i]->name,
                                      target_of(module)));
      build.recipe.position_independent &= module.position_independent;
      build.recipe.uses_cxx |= module.uses_cxx;
      std::set<std::string> names(module.definitions.begin(), module.definitions.end());
      names.insert(module.local_names.begin(), module.local_names.end());
      for (const std::string& name : names) ++definitions[name];
    }
    for (size_t i = 0; i < build.finished.size(); ++i) {
      std::vector<std::string>& ambiguous = build.ambiguous[label_of(*build.inputs[i])];
      std::ranges::copy_if(build.finished[i].loaded.local_names, std::back_inserter(ambiguous),
                           [&](const std::string& name) { return definitions[name] > 1; });
      std::ranges::sort(ambiguous);
    }
  }

  /// Adds the phase's costs, traces and, if it is the last, its code to the result.
  void absorb(Build& build) const {
    SideResult& whole = build.result;
    const auto first_position = static_cast<uint32_t>(whole.passes.size());
    const auto longest =
        std::ranges::max_element(build.finished, {}, [](const Finisher& one) { return one.result.passes.size(); });
    std::ranges::copy(longest->result.passes, std::back_inserter(whole.passes));
    for (size_t i = 0; i < build.finished.size(); ++i) {
      SideResult& part = build.finished[i].result;
      UnitCode unit{label_of(*build.inputs[i]), build.ambiguous[label_of(*build.inputs[i])]};
      append_costs(whole.once, part.once, first_position);
      whole.rounds.resize(std::min(whole.rounds.size(), part.rounds.size()));
      for (size_t round = 0; round < whole.rounds.size(); ++round)
        append_costs(whole.rounds[round], part.rounds[round], first_position);
      if (part.bisection.passes_run > 0)
        whole.bisection = {whole.bisection.passes_run + part.bisection.passes_run, part.bisection.last};
      if (build.phase != Phase::post_link) add_facts(whole.observation.input, part.observation.input);
      if (part.observation.profile && build.phase != Phase::post_link)
        add_profile_use(whole.observation.profile, *part.observation.profile);
      if (settings_.trace)
        build.traces.push_back({trace_of(build.finished[i]), unit, first_position, build.link_position,
                                exported_by(build.finished[i].loaded)});
      if (build.phase != Phase::pre_link) merge_unit(whole, part, std::move(unit));
    }
  }

  static std::vector<ModuleInput> outputs_of(const Build& build) {
    std::vector<ModuleInput> files;
    files.reserve(build.finished.size());
    for (size_t i = 0; i < build.finished.size(); ++i)
      files.push_back({build.inputs[i]->name, build.finished[i].result.artifacts.object});
    return files;
  }

  struct SharedLink {
    const Server* server = nullptr;
    Link request;
    std::vector<Input> units;
    std::vector<Import> imports;
    std::string stand_in;
    std::vector<int64_t> nanoseconds;  ///< Of each round.
  };

  void link_for_lto(Build& build) {
    build.linker_variant = for_linker(*build.variant);
    build.variant = &build.linker_variant;
    const std::string level = optimisation_level(*build.variant);
    Link request{outputs_of(build),
                 {},
                 build.variant->lto,
                 std::isdigit(level[1]) != 0 ? static_cast<uint32_t>(level[1] - '0') : 2};
    const Server* server = &lane_.server(*build.variant, Counter::none, settings_.fresh);
    auto link = std::ranges::find_if(links_, [&](const SharedLink& other) {
      return other.server == server && other.request.level == request.level &&
             same_modules(other.request.modules, request.modules);
    });
    if (link == links_.end()) {
      request.resolutions = resolve_symbols(build.recipe, request.modules);
      SharedLink made{server, std::move(request)};
      if (!run_link(made, build)) return;
      link = links_.insert(links_.end(), std::move(made));
    }
    SideResult& whole = build.result;
    build.link_position = whole.passes.size();
    whole.passes.push_back({"link", "link", Phase::link});
    for (size_t round = 0; settings_.counter == Counter::cpu_time && round < whole.rounds.size(); ++round)
      append_costs(whole.rounds[round],
                   {link->nanoseconds[round], 0, {{*build.link_position, "", link->nanoseconds[round]}}});
    whole.observation.program->imports = link->imports;
    build.inputs = link->units;
    build.recipe.stand_in = link->stand_in;
    build.phase = Phase::post_link;
  }

  bool run_link(SharedLink& link, Build& build) const {
    for (int round = 0; round < settings_.rounds; ++round) {
      Watched linker{link.server->process->fork()};
      linker.process->send(link.request);
      Answer answer = await_answer(std::array{&linker}, settings_.limits);
      if (auto* lost = std::get_if<Lost>(&answer.content)) {
        build.result.failure = lost->failure;
        if (lost->failure.status != Status::unreadable) build.result.failure->details.pass = "link";
        return false;
      }
      auto& linked = std::get<Linked>(std::get<Reply>(answer.content));
      link.nanoseconds.push_back(linked.nanoseconds);
      if (round > 0) continue;
      link.stand_in = std::move(linked.stand_in);
      // The library hands them out by size; the order of the objects decides the program's layout.
      const auto rank = [&](const ModuleInput& unit) {
        return std::ranges::find(link.request.modules, unit.name, &ModuleInput::name);
      };
      std::ranges::sort(linked.units, {}, rank);
      for (ModuleInput& unit : linked.units) link.units.push_back(std::make_shared<const ModuleInput>(std::move(unit)));
      for (const Import& import : linked.imports)
        link.imports.push_back({fs::path(import.module).filename(), import.function});
      std::ranges::sort(link.imports);
    }
    return true;
  }

  static void link_executable(Build& build) {
    build.result.artifacts.object = link_objects(build.recipe, outputs_of(build));
    build.result.observation.program->text_bytes = text_section_bytes(build.result.artifacts.object);
    build.inputs.clear();
  }

  Lane& lane_;
  RaceSettings settings_;
  std::vector<Build> builds_;
  std::vector<SharedLink> links_;
};

}  // namespace

std::vector<Outcome> build_programs(Lane& lane, const Program& program, const std::vector<ProgramEntrant>& entrants,
                                    const RaceSettings& settings) {
  const bool same_phases = std::ranges::all_of(
      entrants, [&](const ProgramEntrant& entrant) { return entrant.variant->lto == entrants[0].variant->lto; });
  if (same_phases || settings.rounds == 1) return ProgramBuilder(lane, program, entrants, settings).run();

  // These sides cannot take turns throughout. Each round is a whole build, so that the machine's drift shows as noise.
  RaceSettings one_round = settings;
  one_round.rounds = 1;
  one_round.repeat_prefix = true;
  std::vector<Outcome> outcomes = ProgramBuilder(lane, program, entrants, one_round).run();
  for (int round = 1; round < settings.rounds; ++round) {
    std::vector<Outcome> again = ProgramBuilder(lane, program, entrants, one_round).run();
    for (size_t i = 0; i < outcomes.size(); ++i)
      if (!again[i].result.failure) outcomes[i].result.rounds.push_back(std::move(again[i].result.rounds.at(0)));
  }
  return outcomes;
}

}  // namespace pipediff
