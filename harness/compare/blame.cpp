#include "compare/blame.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "compare/change_kind.h"
#include "compare/divergence.h"
#include "compare/listing_diff.h"
#include "compare/only_in_first.h"

namespace pipediff {
namespace {

constexpr uint32_t the_end = UINT32_MAX;
constexpr size_t most_remarks = 20;
constexpr size_t most_diff_lines = 400;

using Strings = std::vector<std::string>;

/// The callees of remarks like "passed: 'callee' inlined into 'caller'".
Strings inlined_callees(const Strings& remarks) {
  constexpr std::string_view opening = "passed: '";
  Strings callees;
  for (const std::string& remark : remarks)
    if (const size_t end = remark.find("' inlined into '"); end != std::string::npos && remark.starts_with(opening))
      callees.push_back(remark.substr(opening.size(), end - opening.size()));
  return callees;
}

std::string shortened(std::string diff) {
  const std::vector<std::string_view> lines = split_lines(diff);
  if (lines.size() <= most_diff_lines) return diff;
  return diff.substr(0, lines[most_diff_lines].data() - diff.data()) + "@@ " +
         std::to_string(lines.size() - most_diff_lines) + " more lines @@\n";
}

uint32_t first_codegen_clock(const TracedSide& side) {
  uint32_t first = the_end;
  for (const auto& [name, history] : side.histories) {
    const auto event = std::ranges::find(history.events, Phase::codegen,
                                         [&](const PassEvent& one) { return side.passes[one.position].phase; });
    if (event != history.events.end()) first = std::min(first, event->clock);
  }
  return first;
}

class Blamer {
 public:
  Blamer(const TracedSide& baseline, const TracedSide& candidate)
      : baseline_(baseline),
        candidate_(candidate),
        ranks_(event_ranks(baseline.passes, candidate.passes)),
        end_of_ir_{first_codegen_clock(baseline), first_codegen_clock(candidate)} {}

  void blame(FunctionResult& function) {
    Point* point = point_of(function.name, function.stage == Stage::ir ? end_of_ir_ : Pair<uint32_t>{the_end, the_end});
    if (point == nullptr && function.stage == Stage::codegen) return blame_printer(function);
    if (point == nullptr || point->pass == nullptr) return;
    std::vector<Hop> via;
    for (std::set<const Point*> seen{point}; true;) {
      Point* source = source_of(*point);
      if (source == nullptr || source->pass == nullptr || !seen.insert(source).second) break;
      via.push_back({point->function, point->pass->name, position_label(*point->pass)});
      point = source;
    }
    origins.baseline.emplace(point->function, point->at.clocks.baseline);
    origins.candidate.emplace(point->function, point->at.clocks.candidate);
    function.first_pass = point->pass->name;
    function.blame = evidence(*point);
    function.blame->via = std::move(via);
  }

  Pair<OriginClocks> origins;

 private:
  /// A divergence of one function, with what has been found out about it.
  struct Point {
    std::string function;
    Divergence at;
    const PassEntry* pass = nullptr;  ///< Null where the inputs differ.
    Pair<Snapshot> snapshots;
    std::optional<Point*> source;
    std::optional<Blame> evidence;
  };

  static const FunctionHistory& history(const TracedSide& side, const std::string& function) {
    static const FunctionHistory never_defined{.states = {FunctionState()}};
    const auto found = side.histories.find(function);
    return found == side.histories.end() ? never_defined : found->second;
  }

  Pair<const FunctionState*> states(const std::string& function, Pair<uint32_t> indices) const {
    return {&history(baseline_, function).states[indices.baseline],
            &history(candidate_, function).states[indices.candidate]};
  }

  Pair<const FunctionState*> states_before(const std::string& function, Pair<uint32_t> clocks) const {
    return {&state_before(history(baseline_, function), clocks.baseline),
            &state_before(history(candidate_, function), clocks.candidate)};
  }

  Point* point_of(const std::string& function, Pair<uint32_t> horizon) {
    if (const auto now = states_before(function, horizon); now.baseline->digest == now.candidate->digest)
      return nullptr;
    const Divergence at =
        lasting_divergence({&history(baseline_, function), &history(candidate_, function)}, ranks_, horizon).value();
    const auto [known, added] =
        points_.try_emplace({function, at.after.baseline, at.after.candidate}, Point{function, at});
    Point& point = known->second;
    if (!added) return &point;
    const auto& [left, right] = at.events;
    if (left || right) point.pass = left ? &baseline_.passes[left->position] : &candidate_.passes[right->position];
    const auto clock = [](const std::optional<PassEvent>& event) {
      return event ? std::optional(event->clock) : std::nullopt;
    };
    point.snapshots = {baseline_.snapshot({function, at.after.baseline, clock(left)}),
                       candidate_.snapshot({function, at.after.candidate, clock(right)})};
    return &point;
  }

  /// The earlier difference in another function that caused this one, if any did.
  Point* source_of(Point& point) {
    if (!point.source) {
      point.source = nullptr;
      for (const Strings& suspects : {inlined_suspects(point), attribute_suspects(point), caller_suspects(point)})
        for (const std::string& suspect : suspects)
          if (suspect != point.function && *point.source == nullptr) point.source = point_of(suspect, point.at.clocks);
    }
    return *point.source;
  }

  /// Callees that only one side inlined come first.
  static Strings inlined_suspects(const Point& point) {
    const Strings left = inlined_callees(point.snapshots.baseline.remarks);
    const Strings right = inlined_callees(point.snapshots.candidate.remarks);
    Strings suspects;
    for (const Strings& part : {only_in_first(left, right), only_in_first(right, left), left})
      std::ranges::copy(part, std::back_inserter(suspects));
    return suspects;
  }

  /// Callees whose attributes differ, where the change is of a kind that attributes bring about.
  Strings attribute_suspects(Point& point) {
    Strings suspects;
    for (const std::string& callee : states(point.function, point.at.before).baseline->references) {
      const auto callee_states = states_before(callee, point.at.clocks);
      if (callee_states.baseline->signature == callee_states.candidate->signature) continue;
      const auto is_effect = [&](std::string_view line) {
        if (!line.starts_with('+') && !line.starts_with('-')) return false;
        line.remove_prefix(1);
        return line.find("@" + callee + "(") != line.npos || line.starts_with("define") ||
               line.starts_with("    attributes:") ||
               (callee_states.baseline->signature.attributes != callee_states.candidate->signature.attributes &&
                point.evidence->change.ends_with("loads and stores"));
      };
      if (std::ranges::any_of(split_lines(evidence(point).diff.value().str()), is_effect)) suspects.push_back(callee);
    }
    return suspects;
  }

  /// A function that one side deletes is kept on the other by a caller that differs.
  Strings caller_suspects(const Point& point) {
    const auto after = states(point.function, point.at.after);
    const bool kept_by_baseline = after.candidate->digest == Digest();
    if (!kept_by_baseline && after.baseline->digest != Digest()) return {};
    if (callers_.empty())
      for (const TracedSide* side : {&baseline_, &candidate_})
        for (const auto& [caller, caller_history] : side->histories)
          for (const FunctionState& state : caller_history.states)
            for (const std::string& callee : state.references) callers_[callee].insert(caller);
    Strings suspects;
    for (const std::string_view caller : callers_[point.function]) {
      const auto now = states_before(std::string(caller), point.at.clocks);
      if (std::ranges::count((kept_by_baseline ? now.baseline : now.candidate)->references, point.function) != 0)
        suspects.emplace_back(caller);
    }
    return suspects;
  }

  const Blame& evidence(Point& point) const {
    if (point.evidence) return *point.evidence;
    const auto& [left, right] = point.snapshots;
    const auto after = states(point.function, point.at.after);
    Blame blame{.position = position_label(*point.pass),
                .origin = point.function,
                .change = change_kind({left.listing, right.listing}, {after.baseline->digest, after.candidate->digest}),
                .size = std::max(std::ranges::count(left.listing, '\n'), std::ranges::count(right.listing, '\n')),
                .diff = shortened(diff_listings(left.listing, right.listing)),
                .remarks = {only_in_first(left.remarks, right.remarks), only_in_first(right.remarks, left.remarks)}};
    for (Strings* remarks : {&blame.remarks.baseline, &blame.remarks.candidate})
      remarks->resize(std::min(remarks->size(), most_remarks));
    return point.evidence.emplace(std::move(blame));
  }

  /// The machine code agrees to the last, so the difference is in how it is printed.
  void blame_printer(FunctionResult& function) const {
    const auto passes = std::views::reverse(baseline_.passes);
    const auto printer =
        std::ranges::find_if(passes, [](const PassEntry& pass) { return pass.name.ends_with("rinter"); });
    if (printer == passes.end()) return;
    function.first_pass = printer->name;
    function.blame = {.position = position_label(*printer),
                      .origin = function.name,
                      .change = "other directives or data",
                      .size = function.counts.machine.value_or(Pair<int64_t>()).baseline};
  }

  const TracedSide& baseline_;
  const TracedSide& candidate_;
  Ranks ranks_;
  Pair<uint32_t> end_of_ir_;
  std::map<std::tuple<std::string, uint32_t, uint32_t>, Point> points_;
  std::map<std::string_view, std::set<std::string_view>> callers_;
};

}  // namespace

Pair<OriginClocks> assign_blame(std::vector<FunctionResult>& functions, const TracedSide& baseline,
                                const TracedSide& candidate) {
  Blamer blamer(baseline, candidate);
  for (FunctionResult& function : functions) blamer.blame(function);
  return std::move(blamer.origins);
}

}  // namespace pipediff
