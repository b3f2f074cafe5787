#include "worker/pipeline_edits.h"

#include <llvm/Support/xxhash.h>

#include <ranges>

#include "model/error.h"
#include "worker/listing.h"

namespace pipediff {
namespace {

struct Slot {
  PassGroup* group;
  PassNodes::iterator node;
};

/// A pass, last, after the containers around it.
using Path = std::vector<Slot>;

void collect_paths(PassGroup& group, Path& path, std::vector<Path>& paths) {
  if (group.implicit) return;
  for (auto node = group.nodes.begin(); node != group.nodes.end(); ++node) {
    path.push_back({&group, node});
    paths.push_back(path);
    for (PassGroup& inner : node->groups) collect_paths(inner, path, paths);
    path.pop_back();
  }
}

const PassNode& pass_at(const Path& path) { return *path.back().node; }

/// An emptied container goes too, and with it the analyses that it would have asked for.
void remove(Path path) {
  const auto is_empty = [](const PassGroup& group) { return group.implicit || group.nodes.empty(); };
  do {
    path.back().group->nodes.erase(path.back().node);
    path.pop_back();
  } while (!path.empty() && llvm::all_of(pass_at(path).groups, is_empty));
}

class Editor {
 public:
  Editor(const Edit& edit, std::vector<PhaseTree>& phases, PassParser& parser, uint64_t origin)
      : edit_(edit), parser_(parser), origin_(mix(origin, llvm::xxh3_64bits(edit.spelling))) {
    Path path;
    for (PhaseTree& tree : phases)
      if (edit.anchor.phase.value_or(tree.phase) == tree.phase) collect_paths(tree.root, path, paths_);
  }

  void apply() {
    if (edit_.kind >= EditKind::late_licm_off) return move_late_licm();
    // Backwards, so that a match inside another match is handled while it still exists.
    const std::vector<Path> matched = matches();
    for (const Path& path : std::views::reverse(matched)) {
      if (edit_.kind == EditKind::drop)
        remove(path);
      else
        insert(path);
    }
  }

 private:
  std::vector<Path> matches() const {
    const Anchor& anchor = edit_.anchor;
    std::vector<Path> found;
    std::vector<std::string> names;
    for (const Path& path : paths_) {
      const PassNode& node = pass_at(path);
      if (node.name == anchor.pass || node.text == anchor.pass) found.push_back(path);
      names.push_back(anchor.pass.find('<') == std::string::npos ? node.name : node.text);
    }
    if (found.empty())
      throw Error("'{}' matches nothing: the pipeline has no '{}'{}; `pipediff pipeline` lists its passes",
                  edit_.spelling, anchor.pass,
                  names.empty() ? "" : " (the nearest is '" + nearest_name(anchor.pass, names) + "')");
    if (anchor.occurrence == Anchor::every) return found;
    if (anchor.occurrence == Anchor::last) return {found.back()};
    if (static_cast<size_t>(anchor.occurrence) > found.size())
      throw Error("'{0}' matches nothing: the last '{1}' is {1}@{2}", edit_.spelling, anchor.pass, found.size());
    return {found[anchor.occurrence - 1]};
  }

  /// Text that does not fit the anchor's manager goes outside it, if the anchor stands at that edge.
  void insert(const Path& path) {
    const bool after = edit_.kind == EditKind::after;
    for (const auto& [group, node] : std::views::reverse(path)) {
      const auto place = after ? std::next(node) : node;
      auto nodes = parser_.parse(group->level, edit_.inserted, origin_);
      if (nodes) return group->nodes.splice(place, *nodes);
      llvm::consumeError(nodes.takeError());
      if (place != (after ? group->nodes.end() : group->nodes.begin())) break;
    }
    if (auto anywhere = parser_.parse(Level::module, edit_.inserted, origin_); !anywhere)
      throw Error("'{}': {}", edit_.spelling, explain_parse_error(anywhere.takeError(), parser_));
    throw Error("'{}': '{}' cannot run among the {} passes around '{}'; anchor it to a pass of its own level",
                edit_.spelling, edit_.inserted, name_of(path.back().group->level), edit_.anchor.pass);
  }

  void move_late_licm() {
    const auto named = [](std::string_view name) {
      return [name](const Path& path) { return pass_at(path).name == name; };
    };
    const auto combine = std::find_if(paths_.rbegin(), paths_.rend(), named("instcombine"));
    if (combine == paths_.rend())
      throw Error("'{}' finds nothing to act on: the pipeline has no instcombine; use after=ANCHOR:licm",
                  edit_.spelling);
    const auto licm = std::find_if(combine.base(), paths_.end(), named("licm"));
    const bool present = licm != paths_.end();
    if (edit_.kind == EditKind::late_licm_off) {
      if (!present)
        throw Error("'{}' finds nothing to act on: no licm follows the last instcombine; add one with late-licm=inner",
                    edit_.spelling);
      return remove(*licm);
    }

    const bool inner = edit_.kind == EditKind::late_licm_inner;
    auto home = combine->rbegin();
    while (!inner && home->group->level == Level::function) ++home;
    PassNodes added = llvm::cantFail(parser_.parse(
        home->group->level, inner ? "loop-mssa(licm<allowspeculation>)" : "function(loop-mssa(licm<allowspeculation>))",
        origin_));
    PassNode* leaf = &added.front();
    while (!leaf->groups.empty()) leaf = &leaf->groups.back().nodes.front();
    home->group->nodes.splice(inner ? home->group->nodes.end() : std::next(home->node), added);
    if (!present) return;
    *leaf = std::move(*licm->back().node);
    remove(*licm);
  }

  const Edit& edit_;
  PassParser& parser_;
  uint64_t origin_;
  std::vector<Path> paths_;
};

}  // namespace

void apply_edit(const Edit& edit, std::vector<PhaseTree>& phases, PassParser& parser, uint64_t origin) {
  Editor(edit, phases, parser, origin).apply();
}

std::string explain_parse_error(llvm::Error error, PassParser& parser) {
  const std::string message = llvm::toString(std::move(error));
  const llvm::StringRef name = llvm::StringRef(message).split('\'').second.split('\'').first.split('<').first;
  const std::vector<std::string> names = parser.known_names();
  if (message.starts_with("unknown") && !llvm::is_contained(names, name)) return unknown_name("pass", name, names);
  return llvm::StringRef(message).trim().str() +
         "; `opt -print-passes` lists the passes, their levels and their parameters";
}

}  // namespace pipediff
