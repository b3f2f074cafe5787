#include "worker/session.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/ModuleSummaryIndex.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/StandardInstrumentations.h>

#include "worker/canonical_ir.h"
#include "worker/codegen.h"
#include "worker/heap.h"
#include "worker/input_facts.h"
#include "worker/llvm_compat.h"
#include "worker/module_reader.h"
#include "worker/module_writer.h"
#include "worker/monitor.h"
#include "worker/observe.h"
#include "worker/options.h"
#include "worker/pipeline.h"
#include "worker/profile_check.h"
#include "worker/sample_profile.h"
#include "worker/tracer.h"

namespace pipediff {

struct Session::State {
  std::vector<Variant> variants;
  Phase phase = Phase::optimise;
  Ignored ignored;
  std::string summary_bytes, count_branches_into, branch_counts;
  std::optional<ProfileUse> profile_use;

  llvm::LLVMContext context;
  ReadModule input;
  InputFacts input_facts;
  std::unique_ptr<llvm::ModuleSummaryIndex> summary;
  Monitor monitor;
  std::optional<Tracer> tracer;
  llvm::PassInstrumentationCallbacks callbacks;
  std::optional<llvm::StandardInstrumentations> instrumentations;
  std::vector<Pipeline> pipelines;
  std::list<llvm::ModulePassManager> finished_steps;  ///< Analyses may still refer to these passes.
  llvm::LoopAnalysisManager loop_analyses;
  llvm::FunctionAnalysisManager function_analyses;
  llvm::CGSCCAnalysisManager scc_analyses;
  llvm::ModuleAnalysisManager module_analyses;

  void register_analyses(llvm::PassBuilder& builder);
  void name_analyses(Costs& costs);
  void run_steps(Pipeline& pipeline, uint32_t first, uint32_t end);
  void run_steps_around_profile(Pipeline& pipeline, const Run& request);
  bool run_spot_checks(Pipeline& pipeline, const Run& request);
  void write_for_link(Lto lto, Finished& finished);
};

void Session::State::register_analyses(llvm::PassBuilder& builder) {
  const ToolOptions& options = tool_options();
  llvm::AAManager aliases;
  if (llvm::Error error =
          builder.parseAAPipeline(aliases, options.alias_analyses.empty() ? "default" : options.alias_analyses))
    throw Error("-aa-pipeline: {}; `opt -print-passes` lists the alias analyses", llvm::toString(std::move(error)));
  function_analyses.registerPass([&] { return std::move(aliases); });
  const llvm::Triple triple(input.module->getTargetTriple());
  function_analyses.registerPass([&] { return llvm::TargetLibraryAnalysis(library_info(triple, input.target.get())); });
  if (input.target) compat::add_runtime_library(module_analyses, *input.target);
  builder.registerModuleAnalyses(module_analyses);
  builder.registerCGSCCAnalyses(scc_analyses);
  builder.registerFunctionAnalyses(function_analyses);
  builder.registerLoopAnalyses(loop_analyses);
  builder.crossRegisterProxies(loop_analyses, function_analyses, scc_analyses, module_analyses);

  // Without these, optnone, bisection and the print flags do nothing.
  instrumentations.emplace(context, options.debug_pass_manager).registerCallbacks(callbacks, &module_analyses);
  callbacks.registerBeforeAnalysisCallback(
      [this](llvm::StringRef name, const llvm::Any&) { monitor.enter_analysis(name); });
  callbacks.registerAfterAnalysisCallback([this](llvm::StringRef, const llvm::Any&) { monitor.leave(); });
}

void Session::State::name_analyses(Costs& costs) {
  for (PassCost& cost : costs.passes) {
    if (cost.analysis.empty()) continue;
    if (const llvm::StringRef name = callbacks.getPassNameForClassName(cost.analysis); !name.empty())
      cost.analysis = name;
    else if (llvm::StringRef(cost.analysis).contains("Proxy"))
      cost.analysis = "analysis-proxies";
  }
}

void Session::State::run_steps(Pipeline& pipeline, uint32_t first, uint32_t end) {
  llvm::ModulePassManager& steps = finished_steps.emplace_back(pipeline.take_steps(first, end));
  monitor.enter(0, nullptr);
  steps.run(*input.module, module_analyses);
  monitor.leave();
}

void Session::State::run_steps_around_profile(Pipeline& pipeline, const Run& request) {
  const Pgo pgo = variants[request.variant].pgo;
  const std::optional<uint32_t> step = pgo == Pgo::none ? std::nullopt : pipeline.step_named(profile_pass(pgo));
  if (!step || *step < request.first_step || *step >= request.end_step)
    return run_steps(pipeline, request.first_step, request.end_step);

  run_steps(pipeline, request.first_step, *step);
  if (!count_branches_into.empty()) {
    count_branches(*input.module, count_branches_into);
    module_analyses.invalidate(*input.module, llvm::PreservedAnalyses::none());
  }
  std::optional<ProfileCheck> check(std::in_place, *input.module);
  run_steps(pipeline, *step, *step + 1);
  if (pgo != Pgo::generate) profile_use = check->result(pgo, branch_counts);
  check.reset();
  run_steps(pipeline, *step + 1, request.end_step);
}

void Session::State::write_for_link(Lto lto, Finished& finished) {
  monitor.enter(0, nullptr);
  finished.artifacts.object = module_bitcode(*input.module, lto, module_analyses);
  monitor.leave();
}

bool Session::State::run_spot_checks(Pipeline& pipeline, const Run& request) {
  CanonicalIr canonical(ignored);
  uint32_t next_step = request.first_step;
  const std::vector<SpotCheck>& checks = request.replay.value().checks;
  monitor.shortcuts() = Shortcuts(request.replay.value());
  for (auto check = checks.begin(); check != checks.end(); ++check) {
    if (check->step >= next_step) {
      run_steps(pipeline, next_step, check->step);
      if (check->step == checks.back().step && pipeline.runs_on_each_function(check->step)) {
        llvm::StringSet<> needed;
        for (const SpotCheck& last : llvm::make_range(check, checks.end())) needed.insert(last.function);
        monitor.shortcuts().skip_all_but(std::move(needed));
      }
      run_steps(pipeline, check->step, next_step = check->step + 1);
      canonical.operands().forget_mutable();
    }
    const llvm::Function* function = input.module->getFunction(check->function);
    if ((function != nullptr && !function->isDeclaration() ? canonical.list(*function) : Digest()) != check->digest)
      return false;
  }
  return true;
}

Session::Session(const Load& request)
    : state_(new State{request.variants, request.phase, request.ignored, request.input.summary,
                       request.input.count_branches_into, request.input.branch_counts}) {
  State& state = *state_;
  state.input = read_module(request, state.context);
  state.input_facts = facts_of(*state.input.module);
  if (state.phase == Phase::pre_link) add_link_flags(*state.input.module, state.variants.front().lto);
  if (!state.summary_bytes.empty())
    state.summary = llvm::cantFail(llvm::getModuleSummaryIndex(llvm::MemoryBufferRef(state.summary_bytes, "summary")));
  const PipelineContext context{state.input.target.get(), &state.callbacks,       &state.monitor, state.phase,
                                state.summary.get(),      request.print_pipelines};
  for (const Variant& variant : state.variants) {
    try {
      check_profile_is_readable(variant);
      state.pipelines.emplace_back(variant, context);
    } catch (const Error& error) {
      throw Error("in '{}': {}", variant.text, error.what());
    }
  }
  if (!state.pipelines.empty()) state.register_analyses(state.pipelines.front().builder());
  if (request.trace) state.tracer.emplace(*state.input.module, state.ignored, state.phase);
}

Session::~Session() = default;

Loaded Session::description() const {
  const llvm::Module& module = *state_->input.module;
  Loaded loaded{.triple = llvm::Triple(module.getTargetTriple()).str()};
  for (const llvm::Function& function : module)
    if (!function.isDeclaration()) loaded.definitions.push_back(function.getName().str());
  for (const llvm::GlobalValue& global : module.global_values()) {
    if (global.hasLocalLinkage()) loaded.local_names.push_back(global.getName().str());
    loaded.uses_cxx |= global.getName().starts_with("_Z") || global.getName().starts_with("__gxx") ||
                       global.getName().starts_with("__cxa_guard");
  }
  loaded.position_independent = module.getPICLevel() != llvm::PICLevel::NotPIC;
  for (const Pipeline& pipeline : state_->pipelines) loaded.pipelines.push_back(pipeline.description());
  return loaded;
}

Reply Session::run(const Run& request) {
  State& state = *state_;
  llvm::Module& module = *state.input.module;
  Pipeline& pipeline = state.pipelines.at(request.variant);
  const Variant& variant = state.variants.at(request.variant);
  state.monitor.begin(request, pipeline.description().passes, state.tracer ? &*state.tracer : nullptr);

  if (request.replay) return Finished{.spot_checks_hold = state.run_spot_checks(pipeline, request)};
  state.run_steps_around_profile(pipeline, request);

  Finished finished{.observation = {.profile = state.profile_use, .input = state.input_facts},
                    .bisection = state.monitor.bisection()};
  Outputs outputs = request.outputs.value_or(Outputs());
  const int64_t peak_before_outputs = peak_resident_bytes();
  if (outputs.observation || outputs.bitcode || outputs.ir_text || state.phase == Phase::pre_link)
    if (const auto broken = tool_options().disable_verify || !request.outputs ? std::nullopt : verify(module))
      return *broken;
  if (state.phase == Phase::pre_link && std::exchange(outputs, {}).object) state.write_for_link(variant.lto, finished);
  if (outputs.observation) finished.observation.ir = observe_ir(module, state.input.target.get(), state.ignored);
  if (variant.pgo != Pgo::sample_use) finished.observation.ir.unweighted_promotions.clear();
  if (outputs.ir_text) finished.artifacts.ir_text = module_text(module);
  if (outputs.bitcode)
    finished.artifacts.units.push_back({.bitcode = module_bitcode(module, Lto::none, state.module_analyses)});
  const bool generates_code = outputs.code != CodeFormat::none || outputs.object;
  if (generates_code) generate_code(module, {&variant, outputs, state.ignored}, state.monitor, finished);

  finished.costs = state.monitor.finish();
  if (!generates_code) finished.costs.peak_bytes = peak_before_outputs;
  state.name_analyses(finished.costs);
  return finished;
}

Listings Session::list(const List& request) const {
  return list_entities(*state_->input.module, request.names, state_->ignored);
}

Tracer& Session::tracer() { return state_->tracer.value(); }

Listings Session::derive_samples(const DeriveSamples& request) const {
  return sample_profile(*state_->input.module, request.profile);
}

}  // namespace pipediff
