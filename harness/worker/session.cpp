#include "worker/session.h"

#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/ModuleSummaryIndex.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/StandardInstrumentations.h>

#include "worker/canonical_ir.h"
#include "worker/codegen.h"
#include "worker/heap.h"
#include "worker/llvm_compat.h"
#include "worker/module_reader.h"
#include "worker/module_writer.h"
#include "worker/monitor.h"
#include "worker/observe.h"
#include "worker/options.h"
#include "worker/pipeline.h"
#include "worker/tracer.h"

namespace pipediff {

struct Session::State {
  std::vector<Variant> variants;
  Phase phase = Phase::optimise;
  Ignored ignored;
  std::string summary_bytes;

  llvm::LLVMContext context;
  ReadModule input;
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
  bool run_spot_checks(Pipeline& pipeline, const Run& request);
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

bool Session::State::run_spot_checks(Pipeline& pipeline, const Run& request) {
  CanonicalIr canonical(ignored);
  uint32_t next_step = request.first_step;
  for (auto check = request.spot_checks.begin(); check != request.spot_checks.end(); ++check) {
    if (check->step >= next_step) {
      run_steps(pipeline, next_step, check->step);
      if (check->step == request.spot_checks.back().step && pipeline.runs_on_each_function(check->step)) {
        llvm::StringSet<> needed;
        for (const SpotCheck& last : llvm::make_range(check, request.spot_checks.end())) needed.insert(last.function);
        monitor.skip_all_but(std::move(needed));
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
    : state_(new State{request.variants, request.phase, request.ignored, request.input.summary}) {
  State& state = *state_;
  state.input = read_module(request, state.context);
  if (!state.summary_bytes.empty())
    state.summary = llvm::cantFail(llvm::getModuleSummaryIndex(llvm::MemoryBufferRef(state.summary_bytes, "summary")));
  const PipelineContext context{state.input.target.get(), &state.callbacks,       &state.monitor, state.phase,
                                state.summary.get(),      request.print_pipelines};
  for (const Variant& variant : state.variants) {
    try {
      state.pipelines.emplace_back(variant, context);
    } catch (const Error& error) {
      throw Error("in '{}': {}", variant.text, error.what());
    }
  }
  if (!state.pipelines.empty()) state.register_analyses(state.pipelines.front().builder());
  if (request.trace) state.tracer.emplace(*state.input.module, state.ignored);
}

Session::~Session() = default;

Loaded Session::description() const {
  const llvm::Module& module = *state_->input.module;
  Loaded loaded{.triple = llvm::Triple(module.getTargetTriple()).str()};
  for (const llvm::Function& function : module)
    if (!function.isDeclaration()) loaded.definitions.push_back(function.getName().str());
  for (const Pipeline& pipeline : state_->pipelines) loaded.pipelines.push_back(pipeline.description());
  return loaded;
}

Reply Session::run(const Run& request) {
  State& state = *state_;
  llvm::Module& module = *state.input.module;
  Pipeline& pipeline = state.pipelines.at(request.variant);
  const Variant& variant = state.variants.at(request.variant);
  Run settings = request;
  settings.verify_each |= tool_options().verify_each;
  state.monitor.begin(settings, pipeline.description().passes, state.tracer ? &*state.tracer : nullptr);

  if (!request.spot_checks.empty()) return Finished{.spot_checks_hold = state.run_spot_checks(pipeline, request)};
  state.run_steps(pipeline, request.first_step, request.end_step);

  Finished finished;
  const Outputs outputs = request.outputs.value_or(Outputs());
  const int64_t peak_before_outputs = peak_resident_bytes();
  if (outputs.observation || outputs.bitcode || outputs.ir_text)
    if (const auto broken = tool_options().disable_verify ? std::nullopt : verify(module)) return *broken;
  if (outputs.observation) finished.observation.ir = observe_ir(module, state.input.target.get(), state.ignored);
  if (outputs.ir_text) finished.artifacts.ir_text = module_text(module);
  if (outputs.bitcode)
    finished.artifacts.bitcode = module_bitcode(module, state.phase == Phase::pre_link ? variant.lto : Lto::none);
  if (outputs.code != CodeFormat::none)
    generate_code(module, {&variant, outputs, state.ignored}, state.monitor, finished);

  finished.costs = state.monitor.finish();
  finished.costs.peak_bytes = outputs.code == CodeFormat::none ? peak_before_outputs : finished.costs.peak_bytes;
  state.name_analyses(finished.costs);
  return finished;
}

Listings Session::list(const List& request) const {
  return list_entities(*state_->input.module, request.names, state_->ignored);
}

Tracer& Session::tracer() { return state_->tracer.value(); }

}  // namespace pipediff
