// The one file that reaches into LLVM's pass managers. It is compiled with -fno-access-control.
#include "worker/pass_tree.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/Coroutines/CoroConditionalWrapper.h>
#include <llvm/Transforms/IPO/Inliner.h>

#include "worker/listing.h"

namespace pipediff {
namespace {

template <class Pass>
struct Traits;
template <>
struct Traits<ModulePass> {
  using Manager = llvm::ModulePassManager;
  static constexpr Level level = Level::module;
};
template <>
struct Traits<SccPass> {
  using Manager = llvm::CGSCCPassManager;
  static constexpr Level level = Level::cgscc;
};
template <>
struct Traits<FunctionPass> {
  using Manager = llvm::FunctionPassManager;
  static constexpr Level level = Level::function;
};
template <>
struct Traits<LoopPass> {
  using Manager = llvm::LoopPassManager;
  static constexpr Level level = Level::loop;
};

/// LLVM may lack RTTI, so a pass's type is known by its name alone.
template <class Concrete, class Unit, class Analyses, class... Extra>
Concrete* pass_as(llvm::detail::PassConcept<Unit, Analyses, Extra...>& pass, llvm::StringRef name) {
  if (pass.name().split('<').first != name) return nullptr;
  return &static_cast<llvm::detail::PassModel<Unit, Concrete, Analyses, Extra...>&>(pass).Pass;
}

template <class Manager, class Unit, class Analyses, class... Extra>
void fill_with_manager(std::unique_ptr<llvm::detail::PassConcept<Unit, Analyses, Extra...>>& slot, Manager manager) {
  slot = std::make_unique<llvm::detail::PassModel<Unit, Manager, Analyses, Extra...>>(std::move(manager));
}

template <class Manager>
std::vector<AnyPass> release_passes(Manager& manager) {
  std::vector<AnyPass> passes;
  passes.reserve(manager.Passes.size());
  for (auto& pass : std::exchange(manager.Passes, {})) passes.emplace_back(std::move(pass));
  return passes;
}

std::vector<AnyPass> release_passes(llvm::LoopPassManager& manager) {
  std::vector<AnyPass> passes;
  passes.reserve(manager.IsLoopNestPass.size());
  auto loop_pass = manager.LoopPasses.begin();
  auto nest_pass = manager.LoopNestPasses.begin();
  for (size_t i = 0; i < manager.IsLoopNestPass.size(); ++i)
    passes.push_back(manager.IsLoopNestPass[i] ? AnyPass(std::move(*nest_pass++)) : AnyPass(std::move(*loop_pass++)));
  manager = llvm::LoopPassManager();
  return passes;
}

template <class Manager>
void add_passes(Manager& manager, std::vector<AnyPass> passes) {
  for (AnyPass& pass : passes)
    manager.Passes.push_back(std::get<typename decltype(manager.Passes)::value_type>(std::move(pass)));
}

void add_passes(llvm::LoopPassManager& manager, std::vector<AnyPass> passes) {
  for (AnyPass& pass : passes) {
    auto* nest_pass = std::get_if<std::unique_ptr<LoopNestPass>>(&pass);
    manager.IsLoopNestPass.push_back(nest_pass != nullptr);
    if (nest_pass != nullptr)
      manager.LoopNestPasses.push_back(std::move(*nest_pass));
    else
      manager.LoopPasses.push_back(std::get<std::unique_ptr<LoopPass>>(std::move(pass)));
  }
}

class Disassembler {
 public:
  Disassembler(llvm::PassInstrumentationCallbacks& names, uint64_t origin) : names_(names), origin_(origin) {}

  template <class Manager>
  PassGroup group_of(Manager& manager, Level level) {
    PassGroup group{.level = level};
    for (AnyPass& pass : release_passes(manager)) group.nodes.push_back(node_of(std::move(pass)));
    group.put_back = [&manager](std::vector<AnyPass> passes) { add_passes(manager, std::move(passes)); };
    return group;
  }

 private:
  /// An adaptor holds either a manager or one bare pass.
  template <class Pass>
  PassGroup group_in(std::unique_ptr<Pass>& slot) {
    using Manager = Traits<Pass>::Manager;
    if (auto* manager = pass_as<Manager>(*slot, "PassManager")) return group_of(*manager, Traits<Pass>::level);
    PassGroup group{.level = Traits<Pass>::level};
    group.nodes.push_back(node_of(std::move(slot)));
    group.put_back = [&slot](std::vector<AnyPass> passes) {
      if (passes.size() == 1 && std::holds_alternative<std::unique_ptr<Pass>>(passes[0])) {
        slot = std::get<std::unique_ptr<Pass>>(std::move(passes[0]));
        return;
      }
      Manager manager;
      add_passes(manager, std::move(passes));
      fill_with_manager(slot, std::move(manager));
    };
    return group;
  }

  PassNode node_of(AnyPass pass) {
    PassNode node{.pass = std::move(pass), .origin = origin_ = mix(origin_, 1)};
    std::visit([&](auto& owned) { describe(*owned, node); }, node.pass);
    node.name = node.text.substr(0, node.text.find('<'));
    return node;
  }

  template <class Pass>
  void describe(Pass& pass, PassNode& node) {
    if constexpr (!std::is_same_v<Pass, LoopNestPass>) {
      if (auto* manager = pass_as<typename Traits<Pass>::Manager>(pass, "PassManager"))
        container(node, name_of(Traits<Pass>::level), group_of(*manager, Traits<Pass>::level));
      else
        open_adaptor(pass, node);
    }
    if (!node.groups.empty()) return;
    llvm::raw_string_ostream text(node.text);
    print_pass(pass, text, names_);
  }

  static void container(PassNode& node, std::string text, PassGroup group) {
    node.text = std::move(text);
    node.groups.push_back(std::move(group));
  }

  void open_adaptor(ModulePass& pass, PassNode& node) {
    if (auto* functions = pass_as<llvm::ModuleToFunctionPassAdaptor>(pass, "ModuleToFunctionPassAdaptor")) {
      container(node, functions->EagerlyInvalidate ? "function<eager-inv>" : "function", group_in(functions->Pass));
    } else if (auto* sccs =
                   pass_as<llvm::ModuleToPostOrderCGSCCPassAdaptor>(pass, "ModuleToPostOrderCGSCCPassAdaptor")) {
      container(node, "cgscc", group_in(sccs->Pass));
    } else if (auto* coroutines = pass_as<llvm::CoroConditionalWrapper>(pass, "CoroConditionalWrapper")) {
      container(node, "coro-cond", group_of(coroutines->PM, Level::module));
    } else if (auto* inliner = pass_as<llvm::ModuleInlinerWrapperPass>(pass, "ModuleInlinerWrapperPass")) {
      container(node, "inliner-wrapper", group_of(inliner->MPM, Level::module));
      node.groups.push_back(group_of(inliner->PM, Level::cgscc));
      node.groups.push_back(group_of(inliner->AfterCGMPM, Level::module));
    }
  }

  void open_adaptor(SccPass& pass, PassNode& node) {
    if (auto* functions = pass_as<llvm::CGSCCToFunctionPassAdaptor>(pass, "CGSCCToFunctionPassAdaptor")) {
      static constexpr std::array texts{"function", "function<eager-inv>", "function<no-rerun>",
                                        "function<eager-inv;no-rerun>"};
      container(node, texts[(functions->EagerlyInvalidate ? 1 : 0) + (functions->NoRerun ? 2 : 0)],
                group_in(functions->Pass));
    } else if (auto* repeated = pass_as<llvm::DevirtSCCRepeatedPass>(pass, "DevirtSCCRepeatedPass")) {
      container(node, "devirt<" + std::to_string(repeated->MaxIterations) + ">", group_in(repeated->Pass));
    }
  }

  // The two "extra" managers hold one plain manager and nothing else.
  void open_adaptor(FunctionPass& pass, PassNode& node) {
    if (auto* extra = pass_as<llvm::FunctionPassManager>(pass, "ExtraFunctionPassManager"))
      return container(node, "extra-vector-passes", group_of(*extra, Level::function));
    auto* loops = pass_as<llvm::FunctionToLoopPassAdaptor>(pass, "FunctionToLoopPassAdaptor");
    if (loops == nullptr) return;
    node.groups.push_back(group_of(loops->LoopCanonicalizationFPM, Level::function));
    node.groups.back().implicit = true;

    PassGroup body = group_in(loops->Pass);
    // LLVM's parser gives a bare `licm` the MemorySSA that it cannot run without, but only at the top level.
    if (body.nodes.size() == 1 && body.nodes.front().name == "licm") loops->UseMemorySSA = true;
    body.put_back = [loops, put_back = std::move(body.put_back)](std::vector<AnyPass> passes) {
      const_cast<bool&>(loops->LoopNestMode) = llvm::all_of(
          passes, [](const AnyPass& inner) { return std::holds_alternative<std::unique_ptr<LoopNestPass>>(inner); });
      put_back(std::move(passes));
    };
    container(node, loops->UseMemorySSA ? "loop-mssa" : "loop", std::move(body));
  }

  void open_adaptor(LoopPass& pass, PassNode& node) {
    if (auto* extra = pass_as<llvm::LoopPassManager>(pass, "ExtraLoopPassManager"))
      container(node, "extra-simple-loop-unswitch-passes", group_of(*extra, Level::loop));
  }

  llvm::PassInstrumentationCallbacks& names_;
  uint64_t origin_;
};

template <class Pass>
llvm::Expected<PassNodes> parse_as(llvm::PassBuilder& builder, llvm::StringRef text, uint64_t origin) {
  typename Traits<Pass>::Manager manager;
  if (llvm::Error error = builder.parsePassPipeline(manager, text)) return error;
  return Disassembler(*builder.getPassInstrumentationCallbacks(), origin).group_of(manager, Traits<Pass>::level).nodes;
}

}  // namespace

llvm::Expected<PassNodes> PassParser::parse(Level level, llvm::StringRef text, uint64_t origin) {
  switch (level) {
    case Level::module: return parse_as<ModulePass>(builder_, text, origin);
    // Asked directly, LLVM's parser refuses text that starts with a pass of a deeper level, though it adapts later
    // ones.
    case Level::cgscc:
    case Level::function: {
      const auto parse_level = level == Level::cgscc ? parse_as<SccPass> : parse_as<FunctionPass>;
      auto nodes = parse_level(builder_, "no-op-" + name_of(level) + "," + text.str(), origin);
      if (nodes) nodes->pop_front();
      return nodes;
    }
    case Level::loop: return parse_as<LoopPass>(builder_, text, origin);
  }
  llvm_unreachable("every level is handled");
}

PassNodes PassParser::take_apart(llvm::ModulePassManager passes, uint64_t origin) {
  return Disassembler(*builder_.getPassInstrumentationCallbacks(), origin).group_of(passes, Level::module).nodes;
}

std::vector<std::string> PassParser::known_names() {
  std::string listing;
  llvm::raw_string_ostream stream(listing);
  builder_.printPassNames(stream);
  std::vector<std::string> names{"O0",       "O1",      "O2",  "O3",           "Os",      "Oz",
                                 "none",     "default", "lto", "lto-pre-link", "thinlto", "thinlto-pre-link",
                                 "loop-mssa"};
  for (const llvm::StringRef line : llvm::split(listing, '\n'))
    if (line.starts_with(" ")) names.push_back(line.trim().split('<').first.str());
  return names;
}

AnyPass put_together(PassNode node, uint32_t& next_position, const PassWrapper& wrap) {
  const uint32_t position = next_position++;
  for (PassGroup& group : node.groups) {
    std::vector<AnyPass> passes;
    for (PassNode& child : group.nodes) passes.push_back(put_together(std::move(child), next_position, wrap));
    group.put_back(std::move(passes));
  }
  return wrap(std::move(node.pass), position, !node.groups.empty());
}

llvm::ModulePassManager module_manager(std::vector<AnyPass> passes) {
  llvm::ModulePassManager manager;
  add_passes(manager, std::move(passes));
  return manager;
}

}  // namespace pipediff
