#include "run/module_cuts.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace pipediff {
namespace {

using Names = std::set<std::string>;

constexpr size_t growth = 3;

std::string tool_output(const Toolchain& toolchain, const std::string& tool, std::vector<std::string> arguments,
                        const std::string& module, const Names& names = {}) {
  const ScratchFolder scratch;
  write_file(scratch.path() / "input", module, Durability::disposable);
  write_file(scratch.path() / "names", fmt::format("{}", fmt::join(names, "\n")), Durability::disposable);
  arguments.insert(arguments.begin(), {toolchain.tool(tool), "input", "-S", "-o", "-"});
  Completed completed = run_command({arguments, scratch.path()});
  return completed.succeeded() ? std::move(completed.output) : "";
}

class CallGraph {
 public:
  CallGraph(Lane& lane, const Variant& variant, const ModuleInput& input) {
    const Variant plain{.text = "none", .llvm = variant.llvm};
    const Finisher loaded = race(lane, {{&plain, std::make_shared<const ModuleInput>(input)}},
                                 {.limits = {600, INT64_MAX}, .trace = true})[0];
    if (!loaded.process) return;
    for (const std::string& name : loaded.loaded.definitions) nodes_[name];
    for (const std::string& name : loaded.loaded.local_names)
      if (nodes_.contains(name)) nodes_[name].is_local = true;
    for (const auto& [name, history] : trace_of(loaded).histories) {
      for (const std::string& callee : history.states[0].references) {
        if (callee == name || !nodes_.contains(name) || !nodes_.contains(callee)) continue;
        nodes_[name].callees.insert(callee);
        nodes_[callee].callers.insert(name);
      }
    }
  }

  bool defines(const std::string& function) const { return nodes_.contains(function); }
  size_t size() const { return nodes_.size(); }

  /// The function, and then all that it reaches, nearest first. The many callers of a popular callee count as far.
  std::vector<std::string> by_distance(const std::string& centre, bool with_callers) const {
    std::vector<std::string> order;
    Names seen;
    for (std::set<std::pair<double, std::string>> queue{{0, centre}}; !queue.empty();) {
      const auto [distance, name] = queue.extract(queue.begin()).value();
      if (!seen.insert(name).second) continue;
      order.push_back(name);
      const Node& node = nodes_.at(name);
      for (const std::string& callee : node.callees) queue.emplace(distance + 1, callee);
      if (!with_callers) continue;
      const double to_caller = name == centre ? 1.5 : 2 + std::log2(1 + node.callers.size());
      for (const std::string& caller : node.callers) queue.emplace(distance + to_caller, caller);
    }
    return order;
  }

  /// Those of `kept` that stay visible. A local function that has lost a caller must not look as if it had no other,
  /// but for the centre, which is better off local with some of its callers.
  Names visible(const Names& kept, const std::string& centre) const {
    Names names;
    std::ranges::copy_if(kept, std::inserter(names, names.end()), [&](const std::string& name) {
      const Node& node = nodes_.at(name);
      const size_t callers = std::ranges::count_if(node.callers, [&](const auto& one) { return kept.contains(one); });
      return !node.is_local || callers == 0 || (callers < node.callers.size() && name != centre);
    });
    return names;
  }

 private:
  struct Node {
    Names callees, callers;
    bool is_local = false;
  };
  std::map<std::string, Node> nodes_;
};

}  // namespace

std::vector<Cut> cuts_around(Lane& lane, const Variant& variant, const Toolchain& toolchain, const ModuleInput& input,
                             const std::string& function) {
  const Cut whole = [&] { return tool_output(toolchain, "opt", {}, input.bytes); };
  if (function.empty()) return {whole};
  const CallGraph graph(lane, variant, input);
  if (!graph.defines(function)) return {whole};

  const auto extract = [&](const Names& kept, std::vector<std::string> arguments) {
    for (const std::string& name : kept) arguments.push_back("--func=" + name);
    return tool_output(toolchain, "llvm-extract", arguments, input.bytes);
  };
  // llvm-extract makes every function visible. The inliner and the passes that change signatures mind that.
  std::map<std::tuple<size_t, bool, Names>, Cut> by_size;
  for (const bool as_linked : {false, true}) {
    const std::vector<std::string> order = graph.by_distance(function, as_linked);
    for (size_t size = as_linked ? growth : 1; size < growth * order.size() && size < graph.size(); size *= growth) {
      const Names kept(order.begin(), order.begin() + static_cast<ptrdiff_t>(std::min(size, order.size())));
      by_size[{kept.size(), as_linked, kept}] = [=, &toolchain, visible = graph.visible(kept, function)] {
        if (!as_linked) return extract(kept, {});
        return tool_output(toolchain, "opt", {"-passes=internalize", "-internalize-public-api-file=names"},
                           extract(kept, {"--keep-const-init"}), visible);
      };
    }
  }
  std::vector<Cut> cuts;
  cuts.reserve(by_size.size() + 1);
  for (auto& [size, cut] : by_size) cuts.push_back(std::move(cut));
  cuts.push_back(whole);
  return cuts;
}

std::string join_modules(const Toolchain& toolchain, const std::vector<std::shared_ptr<const ModuleInput>>& modules) {
  const ScratchFolder scratch;
  Command link{{toolchain.tool("llvm-link"), "-S"}, scratch.path()};
  for (const auto& module : modules)
    write_file(scratch.path() / link.arguments.emplace_back(fmt::format("{}.bc", link.arguments.size())), module->bytes,
               Durability::disposable);
  Completed joined = run_command(link);
  if (!joined.succeeded())
    throw Error("llvm-link cannot join the program's modules: {:.300}; make one module of them", joined.errors);
  return std::move(joined.output);
}

}  // namespace pipediff
