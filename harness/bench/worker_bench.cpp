// What the worker adds to LLVM's own work: hashing a function, and timing a pass.
#include <benchmark/benchmark.h>
#include <llvm/IR/IRBuilder.h>

#include "worker/canonical_ir.h"
#include "worker/monitor.h"

namespace pipediff {
namespace {

struct Sample {
  explicit Sample(int64_t instructions) {
    llvm::IRBuilder<> builder(context);
    function = llvm::Function::Create(llvm::FunctionType::get(builder.getInt32Ty(), {builder.getPtrTy()}, false),
                                      llvm::Function::ExternalLinkage, "sum", module);
    builder.SetInsertPoint(llvm::BasicBlock::Create(context, "", function));
    llvm::Value* sum = builder.getInt32(1);
    for (int64_t i = 0; i < instructions / 4; ++i) {
      llvm::Value* address = builder.CreateConstInBoundsGEP1_64(builder.getInt32Ty(), function->getArg(0), i);
      sum = builder.CreateNSWAdd(sum, builder.CreateLoad(builder.getInt32Ty(), address));
      builder.CreateStore(sum, address);
    }
    builder.CreateRet(sum);
  }

  llvm::LLVMContext context;
  llvm::Module module{"sample", context};
  llvm::Function* function = nullptr;
};

void hash_function(benchmark::State& state, bool with_text) {
  const Sample sample(state.range(0));
  CanonicalIr canonical({});
  for ([[maybe_unused]] auto round : state) {
    Listing::Lines lines;
    benchmark::DoNotOptimize(canonical.list(*sample.function, with_text ? &lines : nullptr));
  }
  state.SetItemsProcessed(state.iterations() * state.range(0));
}
BENCHMARK_CAPTURE(hash_function, alone, false)->Arg(100)->Arg(10'000);
BENCHMARK_CAPTURE(hash_function, with_text, true)->Arg(100)->Arg(10'000);

void meter_one_pass(benchmark::State& state) {
  Meter meter({.counter = Counter::cpu_time}, {});
  meter.open({});
  for ([[maybe_unused]] auto round : state) {
    meter.open({.position = 1, .function = 1});
    meter.close();
  }
}
BENCHMARK(meter_one_pass);

void monitor_a_pass_and_its_analysis(benchmark::State& state, Counter counter) {
  const Sample sample(4);
  Monitor monitor;
  monitor.begin({.counter = counter}, {{"function"}, {"licm"}}, nullptr);
  monitor.enter(0, nullptr);
  for ([[maybe_unused]] auto round : state) {
    monitor.enter(1, sample.function);
    monitor.enter_analysis("memoryssa");
    monitor.leave();
    monitor.leave();
  }
}
BENCHMARK_CAPTURE(monitor_a_pass_and_its_analysis, timed, Counter::cpu_time);
BENCHMARK_CAPTURE(monitor_a_pass_and_its_analysis, untimed, Counter::none);

}  // namespace
}  // namespace pipediff
