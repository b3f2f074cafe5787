#include "compare/divergence.h"

#include <algorithm>
#include <span>

namespace pipediff {
namespace {

std::span<const PassEvent> events_before(const FunctionHistory& history, uint32_t clock) {
  return {history.events.begin(), std::ranges::lower_bound(history.events, clock, {}, &PassEvent::clock)};
}

// A container reports when it ends, so it ranks after its last pass.
std::vector<uint32_t> ranks_of(const PassList& passes, const std::vector<uint32_t>& slots) {
  std::vector<uint32_t> ranks(passes.size());
  for (size_t i = 0; i < passes.size(); ++i) {
    size_t last = i;
    while (passes[i].container && last + 1 < passes.size() && passes[last + 1].depth > passes[i].depth) ++last;
    ranks[i] = 2 * slots[last] + (passes[i].container ? 1 : 0);
  }
  return ranks;
}

class Cursor {
 public:
  Cursor(const FunctionHistory& history, const std::vector<uint32_t>& ranks, uint32_t horizon)
      : history_(history), ranks_(ranks), rest_(events_before(history, horizon)), horizon_(horizon) {}

  bool done() const { return rest_.empty(); }
  uint32_t next_rank() const { return ranks_.at(rest_.front().position); }
  uint32_t next_clock() const { return done() ? horizon_ : rest_.front().clock; }

  /// Passes over loops and over the call graph come round again, and not always equally often on both sides.
  bool repeats() const { return last_rank_ && next_rank() <= *last_rank_; }

  uint32_t state() const { return state_; }
  const Digest& digest() const { return history_.states[state_].digest; }

  PassEvent advance() {
    last_rank_ = next_rank();
    const PassEvent event = rest_.front();
    state_ = event.state;
    rest_ = rest_.subspan(1);
    return event;
  }

 private:
  const FunctionHistory& history_;
  const std::vector<uint32_t>& ranks_;
  std::span<const PassEvent> rest_;
  uint32_t horizon_;
  uint32_t state_ = 0;
  std::optional<uint32_t> last_rank_;
};

/// Whether `own` must move before `other` may.
bool is_behind(const Cursor& own, const Cursor& other) {
  if (own.done() || other.done()) return !own.done();
  if (own.next_rank() == other.next_rank()) return false;
  if (own.repeats() != other.repeats()) return own.repeats();
  // Of two repetitions, the one that goes back less far is nested in the other, and comes first.
  return own.repeats() ? own.next_rank() > other.next_rank() : own.next_rank() < other.next_rank();
}

}  // namespace

Ranks event_ranks(const PassList& baseline, const PassList& candidate) {
  const Alignment alignment = align_pipelines(baseline, candidate);
  return {ranks_of(baseline, alignment.slot_of_position.baseline),
          ranks_of(candidate, alignment.slot_of_position.candidate)};
}

std::optional<Divergence> lasting_divergence(Pair<const FunctionHistory*> histories, const Ranks& ranks,
                                             Pair<uint32_t> horizon) {
  Cursor left(*histories.baseline, ranks.baseline, horizon.baseline);
  Cursor right(*histories.candidate, ranks.candidate, horizon.candidate);
  std::optional<Divergence> divergence;
  if (left.digest() != right.digest()) divergence.emplace();
  while (!left.done() || !right.done()) {
    Divergence step{.before = {left.state(), right.state()}, .clocks = {left.next_clock(), right.next_clock()}};
    const bool left_waits = is_behind(right, left);
    const bool right_waits = is_behind(left, right);
    if (!left_waits) step.events.baseline = left.advance();
    if (!right_waits) step.events.candidate = right.advance();
    step.after = {left.state(), right.state()};
    if (left.digest() == right.digest())
      divergence.reset();
    else if (!divergence)
      divergence = step;
  }
  return divergence;
}

const FunctionState& state_before(const FunctionHistory& history, uint32_t clock) {
  const auto events = events_before(history, clock);
  return history.states[events.empty() ? 0 : events.back().state];
}

}  // namespace pipediff
