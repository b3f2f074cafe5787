// A pipeline that PassBuilder built, taken apart into a tree that can be edited and put together again.
#pragma once

#include <llvm/Analysis/CGSCCPassManager.h>
#include <llvm/IR/PassManager.h>
#include <llvm/Transforms/Scalar/LoopPassManager.h>

#include <functional>
#include <list>
#include <variant>

#include "model/observation.h"

namespace llvm {
class PassBuilder;
}

namespace pipediff {

template <class Unit>
using LoopLevelPass =
    llvm::detail::PassConcept<Unit, llvm::LoopAnalysisManager, llvm::LoopStandardAnalysisResults&, llvm::LPMUpdater&>;
using ModulePass = llvm::detail::PassConcept<llvm::Module, llvm::ModuleAnalysisManager>;
using SccPass = llvm::ModuleToPostOrderCGSCCPassAdaptor::PassConceptT;
using FunctionPass = llvm::detail::PassConcept<llvm::Function, llvm::FunctionAnalysisManager>;
using LoopPass = LoopLevelPass<llvm::Loop>;
using LoopNestPass = LoopLevelPass<llvm::LoopNest>;
using AnyPass = std::variant<std::unique_ptr<ModulePass>, std::unique_ptr<SccPass>, std::unique_ptr<FunctionPass>,
                             std::unique_ptr<LoopPass>, std::unique_ptr<LoopNestPass>>;

PIPEDIFF_ENUM(Level, module, cgscc, function, loop)

struct PassNode;
using PassNodes = std::list<PassNode>;

/// Passes that run one after the other.
struct PassGroup {
  Level level = Level::module;
  PassNodes nodes;
  bool implicit = false;
  std::function<void(std::vector<AnyPass>)> put_back;  ///< Hands passes to the container that they came from.
};

struct PassNode {
  AnyPass pass;
  std::string name, text;
  uint64_t origin = 0;            ///< Equal for passes that are known to be configured alike.
  std::vector<PassGroup> groups;  ///< Empty unless it is a container.
};

/// Writes a pass as pipeline text.
template <class Pass>
void print_pass(Pass& pass, llvm::raw_ostream& text, llvm::PassInstrumentationCallbacks& names) {
  pass.printPipeline(text, [&](llvm::StringRef type) {
    // Two passes share this type, and LLVM 22 prints both under the rarer one's name.
    if (type == "PGOInstrumentationGen") return llvm::StringRef("pgo-instr-gen");
    const llvm::StringRef name = names.getPassNameForClassName(type);
    return name.empty() ? type : name;
  });
}

/// Parses pipeline text at any level of nesting, and takes pipelines apart.
class PassParser {
 public:
  explicit PassParser(llvm::PassBuilder& builder) : builder_(builder) {}

  /// Every node gets an origin derived from `origin`.
  llvm::Expected<PassNodes> parse(Level level, llvm::StringRef text, uint64_t origin);
  PassNodes take_apart(llvm::ModulePassManager passes, uint64_t origin);

  /// Every name that LLVM lists with -print-passes.
  std::vector<std::string> known_names();

 private:
  llvm::PassBuilder& builder_;
};

/// Rebuilds a node's pass from its children. `wrap` sees each pass, parents first, and returns what replaces it.
using PassWrapper = std::function<AnyPass(AnyPass pass, uint32_t position, bool container)>;
AnyPass put_together(PassNode node, uint32_t& next_position, const PassWrapper& wrap);

llvm::ModulePassManager module_manager(std::vector<AnyPass> passes);

}  // namespace pipediff
