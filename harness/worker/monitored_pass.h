// A forwarder around a pass. LLVM's own callbacks give only a pass's name; this knows its position.
#pragma once

#include "worker/monitor.h"
#include "worker/pass_tree.h"

namespace pipediff {

inline const llvm::Function* function_of(const llvm::Module&) { return nullptr; }
inline const llvm::Function* function_of(const llvm::LazyCallGraph::SCC& scc) { return &scc.begin()->getFunction(); }
inline const llvm::Function* function_of(const llvm::Function& function) { return &function; }
inline const llvm::Function* function_of(const llvm::Loop& loop) { return loop.getHeader()->getParent(); }
inline const llvm::Function* function_of(const llvm::LoopNest& nest) { return nest.getParent(); }

template <class Unit, class Analyses, class... Extra>
class MonitoredPass final : public llvm::detail::PassConcept<Unit, Analyses, Extra...> {
 public:
  using Pass = llvm::detail::PassConcept<Unit, Analyses, Extra...>;

  MonitoredPass(std::unique_ptr<Pass> pass, Monitor& monitor, uint32_t position, bool container)
      : pass_(std::move(pass)),
        monitor_(monitor),
        position_(position),
        container_(container),
        only_manages_analyses_(name().starts_with("RequireAnalysisPass<") ||
                               name().starts_with("InvalidateAnalysisPass<")) {}

  llvm::PreservedAnalyses run(Unit& unit, Analyses& analyses, Extra... extra) override {
    // A pass may destroy its loop or component, so everything about the unit is read before it runs.
    const llvm::Function* function = function_of(unit);
    if (monitor_.shortcuts().are_any() && is_cut_short(function)) return llvm::PreservedAnalyses::all();
    if (monitor_.limits_passes() && is_optional() && !monitor_.admits(position_, function))
      return llvm::PreservedAnalyses::all();
    const auto run_pass = [&] {
      monitor_.enter(position_, function);
      llvm::PreservedAnalyses preserved = pass_->run(unit, analyses, extra...);
      monitor_.leave();
      return preserved;
    };
    constexpr bool on_module = std::is_same_v<Unit, llvm::Module>;
    if (!monitor_.inspects() || (container_ && !on_module)) return run_pass();

    if constexpr (std::is_same_v<Unit, llvm::LazyCallGraph::SCC>) {
      const llvm::Module& module = *function->getParent();
      std::vector<std::string> names;
      for (const llvm::LazyCallGraph::Node& node : unit) names.push_back(node.getName().str());
      llvm::PreservedAnalyses preserved = run_pass();
      std::vector<const llvm::Function*> survivors;
      for (const std::string& name : names)
        if (const llvm::Function* survivor = module.getFunction(name)) survivors.push_back(survivor);
      monitor_.inspect(position_, survivors, claim_of(preserved));
      return preserved;
    } else {
      llvm::PreservedAnalyses preserved = run_pass();
      if constexpr (on_module)
        monitor_.inspect(position_, unit, claim_of(preserved));
      else
        monitor_.inspect(position_, function, claim_of(preserved));
      return preserved;
    }
  }

  void printPipeline(llvm::raw_ostream& out, llvm::function_ref<llvm::StringRef(llvm::StringRef)> names) override {
    pass_->printPipeline(out, names);
  }
  llvm::StringRef name() const override { return pass_->name(); }
  bool isRequired() const override { return pass_->isRequired(); }

 private:
  bool is_cut_short(const llvm::Function* function) {
    if (function == nullptr || std::is_same_v<Unit, llvm::LazyCallGraph::SCC>) return false;
    Shortcuts& shortcuts = monitor_.shortcuts();
    return shortcuts.skips_function(function->getName()) ||
           (!container_ && !only_manages_analyses_ && shortcuts.skips_call(position_, function->getName()));
  }

  // Loop passes rely on the form that the two canonicalising passes make, and a ThinLTO link on named globals.
  bool is_optional() const {
    return !container_ && !isRequired() &&
           !llvm::is_contained({"LoopSimplifyPass", "LCSSAPass", "NameAnonGlobalPass", "CanonicalizeAliasesPass"},
                               name());
  }

  // A container's passes have been looked at one by one. All that it adds is to delete dead functions.
  Claim claim_of(const llvm::PreservedAnalyses& preserved) const {
    if (container_ || only_manages_analyses_) return Claim::surely_unchanged;
    if (!preserved.areAllPreserved()) return Claim::changed;
    return std::is_same_v<Analyses, llvm::LoopAnalysisManager> ? Claim::surely_unchanged : Claim::unchanged;
  }

  std::unique_ptr<Pass> pass_;
  Monitor& monitor_;
  uint32_t position_;
  bool container_;
  bool only_manages_analyses_;
};

inline AnyPass monitored(AnyPass pass, Monitor& monitor, uint32_t position, bool container) {
  return std::visit(
      [&]<class... Arguments>(std::unique_ptr<llvm::detail::PassConcept<Arguments...>>& owned) -> AnyPass {
        return std::make_unique<MonitoredPass<Arguments...>>(std::move(owned), monitor, position, container);
      },
      pass);
}

}  // namespace pipediff
