// Function passes that cost a known amount or misbehave in a known way.
//
//   burn<N>       N rounds of integer work for each function; changes nothing
//   record<FILE>  appends each function's name to FILE; changes nothing
//   dump<FILE>    writes the whole module to FILE at its last function; changes nothing
//   crash, hang, hang-if-alone, sleep, wait-for-go, eat-memory, hold-memory, break-ir, break-relative, vary, sneak,
//   mark-first, die-if-used, lose-sign
//                 act on every function, or as in crash<NAME> on that one alone
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Passes/PassBuilder.h>
#include <unistd.h>

#include <sched.h>

#include <csignal>
#include <fstream>

#include "worker/llvm_compat.h"

namespace {

using llvm::Function;
using llvm::PreservedAnalyses;

void keep(uint64_t value) { asm volatile("" : : "r"(value) : "memory"); }

void spin(uint64_t rounds) {
  uint64_t state = 1;
  for (uint64_t i = 0; i < rounds; ++i) keep(state = state * 6364136223846793005 + i);
}

void touch_memory(size_t mebibytes) {
  std::vector<std::string> blocks;
  while (blocks.size() < mebibytes) keep(reinterpret_cast<uintptr_t>(blocks.emplace_back(1 << 20, 'x').data()));
}

/// No later pass removes a volatile store.
void store_marker(Function& function, uint64_t value) {
  llvm::IRBuilder<> builder(&*function.getEntryBlock().getFirstInsertionPt());
  builder.CreateStore(builder.getInt64(value), builder.CreateIntToPtr(builder.getInt64(4096), builder.getPtrTy()),
                      true);
}

struct Burn {
  static constexpr llvm::StringLiteral spelling = "burn";
  static void observe(Function&, const std::string& rounds) { spin(std::strtoull(rounds.c_str(), nullptr, 10)); }
};

struct Record {
  static constexpr llvm::StringLiteral spelling = "record";
  static void observe(Function& function, const std::string& file) {
    std::ofstream(file, std::ios::app) << function.getName().str() + "\n";
  }
};

struct RecordCore {
  static constexpr llvm::StringLiteral spelling = "note-core";
  static void observe(Function&, const std::string& file) {
    std::ofstream(file, std::ios::app) << std::to_string(sched_getcpu()) + "\n";
  }
};

struct RecordProcess {
  static constexpr llvm::StringLiteral spelling = "note-process";
  static void observe(Function&, const std::string& file) {
    std::ofstream(file, std::ios::app) << std::to_string(getpid()) + "\n";
  }
};

/// On any other core than the one that it first ran on.
struct CrashElsewhere {
  static constexpr llvm::StringLiteral spelling = "fail-elsewhere";
  static void observe(Function& function, const std::string& file) {
    RecordCore::observe(function, file);
    int first = 0;
    std::ifstream(file) >> first;
    if (first != sched_getcpu()) std::raise(SIGSEGV);
  }
};

struct Dump {
  static constexpr llvm::StringLiteral spelling = "dump";
  static void observe(Function& function, const std::string& file) {
    llvm::Module& module = *function.getParent();
    if (!std::all_of(std::next(function.getIterator()), module.end(), std::mem_fn(&Function::isDeclaration))) return;
    std::error_code problem;
    llvm::raw_fd_ostream(file, problem) << module;
  }
};

struct Crash {
  static constexpr llvm::StringLiteral spelling = "crash";
  static void act(Function&) { std::raise(SIGSEGV); }
};

struct Hang {
  static constexpr llvm::StringLiteral spelling = "hang";
  static void act(Function&) { spin(UINT64_MAX); }
};

/// Once the module has no other function, not even a declared one.
struct HangIfAlone {
  static constexpr llvm::StringLiteral spelling = "hang-if-alone";
  static void act(Function& function) {
    if (function.getParent()->size() == 1) Hang::act(function);
  }
};

/// Until there is a file called `go`.
struct WaitForGo {
  static constexpr llvm::StringLiteral spelling = "wait-for-go";
  static void act(Function&) {
    while (access("go", F_OK) != 0) usleep(10'000);
  }
};

/// A hang that uses no CPU time.
struct Sleep {
  static constexpr llvm::StringLiteral spelling = "sleep";
  static void act(Function&) {
    while (true) pause();
  }
};

/// Stops at 2 GiB, so that a limit that does not work fails a test and spares the machine.
struct EatMemory {
  static constexpr llvm::StringLiteral spelling = "eat-memory";
  static void act(Function&) { touch_memory(2048); }
};

struct HoldMemory {
  static constexpr llvm::StringLiteral spelling = "hold-memory";
  static void act(Function&) { touch_memory(200); }
};

/// Leaves a value that is used before it is defined.
struct BreakIr {
  static constexpr llvm::StringLiteral spelling = "break-ir";
  static void act(Function& function) {
    store_marker(function, 0);
    llvm::Instruction& store = *function.getEntryBlock().getFirstInsertionPt();
    llvm::IRBuilder<> builder(store.getNextNode());
    store.setOperand(0, builder.CreateLoad(builder.getInt64Ty(), store.getOperand(1), true));
  }
};

/// Only where the optimiser knew that the code is position-independent.
struct BreakRelative {
  static constexpr llvm::StringLiteral spelling = "break-relative";
  static void act(Function& function) {
    if (function.getParent()->getFunction("llvm.load.relative.i64") != nullptr) BreakIr::act(function);
  }
};

/// Gives other code in each process.
struct Vary {
  static constexpr llvm::StringLiteral spelling = "vary";
  static void act(Function& function) { store_marker(function, getpid()); }
};

/// Changes no code, and yet decides what `stamp` does.
struct Tick {
  static constexpr llvm::StringLiteral spelling = "tick";
  static inline uint64_t calls = 0;
  static void observe(Function&, const std::string&) { ++calls; }
};

struct Stamp {
  static constexpr llvm::StringLiteral spelling = "stamp";
  static void act(Function& function) { store_marker(function, Tick::calls); }
};

/// Changes the code and claims to preserve everything.
struct Sneak {
  static constexpr llvm::StringLiteral spelling = "sneak";
  static void act(Function& function) { store_marker(function, 7); }
};

bool is_in_first_module_of_process(const Function& function) {
  static const llvm::Module* const first = function.getParent();
  return function.getParent() == first;
}

struct MarkFirst {
  static constexpr llvm::StringLiteral spelling = "mark-first";
  static void act(Function& function) {
    if (is_in_first_module_of_process(function)) store_marker(function, 7);
  }
};

struct DieIfUsed {
  static constexpr llvm::StringLiteral spelling = "die-if-used";
  static void act(Function& function) {
    if (!is_in_first_module_of_process(function)) Crash::act(function);
  }
};

/// A miscompile that only negative numbers show. Bisection may skip it, as it does real optimisations.
struct LoseSign {
  static constexpr llvm::StringLiteral spelling = "lose-sign";
  static constexpr bool optional = true;
  static void act(Function& function) {
    for (llvm::Instruction& instruction : llvm::instructions(function))
      if (llvm::isa<llvm::SExtInst>(instruction))
        instruction.replaceAllUsesWith(
            llvm::IRBuilder<>(&instruction).CreateZExt(instruction.getOperand(0), instruction.getType()));
  }
};

template <class Action>
struct TestPass : llvm::PassInfoMixin<TestPass<Action>> {
  static bool isRequired() {
    return !requires { Action::optional; };
  }

  void printPipeline(llvm::raw_ostream& out, llvm::function_ref<llvm::StringRef(llvm::StringRef)>) const {
    out << Action::spelling << (parameter.empty() ? "" : "<" + parameter + ">");
  }

  PreservedAnalyses run(Function& function, llvm::FunctionAnalysisManager&) const {
    if constexpr (requires { Action::observe; }) {
      Action::observe(function, parameter);
    } else if (parameter.empty() || parameter == function.getName()) {
      Action::act(function);
      if (!std::is_same_v<Action, Sneak>) return PreservedAnalyses::none();
    }
    return PreservedAnalyses::all();
  }

  std::string parameter;
};

template <class Action>
void register_pass(llvm::PassBuilder& builder) {
  using Pass = TestPass<Action>;
  if (auto* callbacks = builder.getPassInstrumentationCallbacks())
    callbacks->addClassToPassName(Pass::name(), Action::spelling);
  builder.registerPipelineParsingCallback(
      [](llvm::StringRef text, llvm::FunctionPassManager& manager, llvm::ArrayRef<llvm::PassBuilder::PipelineElement>) {
        if (!text.consume_front(Action::spelling)) return false;
        if (!text.empty() && !(text.consume_front("<") && text.consume_back(">"))) return false;
        Pass pass;
        pass.parameter = text;
        manager.addPass(std::move(pass));
        return true;
      });
}

template <class... Actions>
void register_passes(llvm::PassBuilder& builder) {
  (register_pass<Actions>(builder), ...);
}

}  // namespace

extern "C" llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "test-passes", "1",
          register_passes<Burn, Record, RecordCore, RecordProcess, CrashElsewhere, Dump, Crash, Hang, HangIfAlone,
                          Sleep, WaitForGo, EatMemory, HoldMemory, BreakIr, BreakRelative, Vary, Tick, Stamp, Sneak,
                          MarkFirst, DieIfUsed, LoseSign>};
}
