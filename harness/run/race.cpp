#include "run/race.h"

#include <algorithm>
#include <list>
#include <random>

#include "compare/pipeline_alignment.h"
#include "run/counters.h"
#include "run/later_rounds.h"
#include "run/standings.h"
#include "run/trie.h"
#include "run/watch.h"

namespace pipediff {
namespace {

// Short turns follow the machine's drift closely. A single round gives no interval, so it takes longer, cheaper turns:
// a tenth of the time so far.
constexpr int64_t mean_slice = 800'000;
constexpr int64_t shortest_slice_of_single_round = 10'000'000;
constexpr int64_t longest_slice_of_single_round = 50'000'000;

// Preparing the heap of a tiny module takes longer than compiling it, and a single round of one gives no verdict.
constexpr double seconds_worth_preparing = 0.005;

// Below this size, parsing a module again costs less than a process in which to share the parse.
constexpr size_t bytes_worth_sharing = 16 << 10;

using Clock = std::chrono::steady_clock;

/// Entrants that can share a process.
struct Group {
  std::vector<size_t> entrants;
  Watched loaded;
  Segment trie;
};

/// A process working through one segment.
struct Runner : Watched {
  Group* group = nullptr;
  const Segment* segment = nullptr;
  Costs costs_before;  ///< Of this round's earlier segments.
  int64_t spent = 0;
  Standings::Place place;
  bool started = false;
  bool running = false;
};

class Race {
 public:
  Race(Lane& lane, const std::vector<Entrant>& entrants, const RaceSettings& settings)
      : lane_(lane),
        entrants_(entrants),
        settings_(settings),
        limits_(settings.limits),
        finishers_(entrants.size()),
        common_passes_(entrants.size()) {
    limits_.seconds *= slowdown_of(settings.counter);
    if (settings.counter == Counter::valgrind) limits_.bytes += int64_t{1} << 30;
  }

  std::vector<Finisher> run() && {
    const Clock::time_point begun = Clock::now();
    line_up();
    const Clock::time_point lined_up = Clock::now();
    if (is_all_prefix()) return std::move(*this).run_as_prefix();
    is_only_round_ = settings_.rounds == 1;
    find_common_passes();
    run_round();
    if (!is_only_round_) finish_rounds(lined_up - begun, Clock::now() - lined_up);
    return std::move(finishers_);
  }

 private:
  /// Does what comes before the first round.
  void line_up() {
    form_groups();
    for (Group& group : groups_) begin_parse(group);
    std::erase_if(groups_, [&](Group& group) { return !load(group); });
    for (Group& group : groups_) starts_.emplace_back(&group, &group.trie);
    if (starts_.size() == 1 && !settings_.repeat_prefix && !starts_[0].second->branches.empty()) {
      Group& group = groups_.front();
      starts_.clear();
      if (run_shared_prefix(group))
        for (const Segment& branch : group.trie.branches) starts_.emplace_back(&group, &branch);
    }
    std::ranges::shuffle(starts_, random_);
  }

  /// A pre-link phase that all sides share is the prefix of their link.
  bool is_all_prefix() const {
    return starts_.size() == 1 && !settings_.repeat_prefix && entrants_.size() > 1 &&
           starts_[0].second->variants.size() == entrants_.size() && entrants_[0].phase == Phase::pre_link;
  }

  std::vector<Finisher> run_as_prefix() && {
    is_only_round_ = true;
    run_round();
    for (Finisher& finisher : finishers_)
      if (SideResult& result = finisher.result; !result.failure)
        result.once = std::exchange(result.rounds, std::vector<Costs>(settings_.rounds))[0];
    return std::move(finishers_);
  }

  void run_round() {
    standings_ = {};
    if (std::exchange(has_used_parses_, true) && parses_each_round()) {
      for (const auto& [group, segment] : starts_) {
        begin_parse(*group);
        await_parse(*group);
      }
    }
    for (auto next = starts_.begin(); next != starts_.end(); ++next) {
      Group& group = *next->first;
      const bool is_last =
          std::none_of(next + 1, starts_.end(), [&](const auto& later) { return later.first == &group; });
      start(group, *next->second, group.loaded, {}, is_last);
    }
    while (!runners_.empty()) take_turn();
    finished_.clear();
    std::ranges::reverse(starts_);
    is_first_round_ = false;
  }

  void run_rounds(std::atomic<int>& rounds_left) {
    while (has_rivals() && rounds_left-- > 0) run_round();
  }

  void finish_rounds(Clock::duration lining_up, Clock::duration one_round) {
    // The passes of the code generator are known only now.
    if (settings_.outputs.code != CodeFormat::none || settings_.outputs.object) find_common_passes();
    std::vector<std::optional<SideFailure>> failures;
    std::ranges::transform(finishers_, std::back_inserter(failures),
                           [](const Finisher& one) { return one.result.failure; });
    run_later_rounds(lane_,
                     {settings_.rounds - 1, lining_up, one_round, [&](std::atomic<int>& left) { run_rounds(left); },
                      [&](Lane& lane, std::atomic<int>& left) {
                        return Race(lane, entrants_, settings_).help(common_passes_, failures, left);
                      }},
                     finishers_);
  }

  /// Runs later rounds of another lane's race.
  std::vector<Finisher> help(const std::vector<std::vector<bool>>& common_passes,
                             const std::vector<std::optional<SideFailure>>& failures,
                             std::atomic<int>& rounds_left) && {
    is_first_round_ = false;
    common_passes_ = common_passes;
    for (size_t i = 0; i < failures.size(); ++i) finishers_[i].result.failure = failures[i];
    if (!has_rivals()) return {};
    line_up();
    run_rounds(rounds_left);
    return std::move(finishers_);
  }

  bool timed() const { return settings_.counter == Counter::cpu_time; }

  /// Sides that cannot share a parse have the module at other addresses. Kept for all rounds, that would be a bias.
  bool parses_each_round() const { return timed() && settings_.rounds > 1 && groups_.size() > 1; }

  /// Whether the sides need no copies. It is all or none: a copy has other pages in memory, and so another time and
  /// peak.
  bool runs_in_place() const {
    return std::ranges::all_of(groups_, [](const Group& group) { return group.trie.branches.empty(); });
  }

  bool has_rivals() const {
    return std::ranges::count_if(finishers_, [](const Finisher& finisher) { return !finisher.result.failure; }) >=
           std::min<ptrdiff_t>(2, std::ssize(entrants_));
  }

  const Server& server_of(size_t entrant) {
    return lane_.server(*entrants_[entrant].variant, settings_.counter, settings_.fresh);
  }

  void form_groups() {
    const auto key = [&](size_t index) {
      const Entrant& entrant = entrants_[index];
      const Variant& variant = *entrant.variant;
      // Sides that differ in probes have no prefix, and so only the parse to share.
      const bool shares_parse = settings_.rounds > 1 || entrant.input->bytes.size() >= bytes_worth_sharing;
      return std::tuple(&server_of(index), entrant.input.get(), entrant.phase, variant.strip_debug, variant.lto,
                        entrant.reused, shares_parse || variant.probes);
    };
    for (size_t i = 0; i < entrants_.size(); ++i) {
      const auto group = std::ranges::find(groups_, key(i), [&](const Group& other) { return key(other.entrants[0]); });
      (group == groups_.end() ? groups_.emplace_back() : *group).entrants.push_back(i);
    }
  }

  void begin_parse(Group& group) {
    const Entrant& first = entrants_[group.entrants[0]];
    Load request{*first.input, {}, first.phase, settings_.ignored, settings_.trace, settings_.kept_bodies};
    request.in_program = settings_.in_program;
    request.is_verified = first.replay != nullptr;
    for (const size_t entrant : group.entrants) request.variants.push_back(*entrants_[entrant].variant);
    if (first.reused != nullptr && *first.reused) {
      group.loaded = {*first.reused, -(*first.reused)->cpu_seconds()};
    } else {
      const Fork fork{settings_.keep_stderr, parses_each_round() ? std::optional(random_()) : std::nullopt};
      group.loaded = {server_of(group.entrants[0]).process->fork(fork)};
      if (first.reused != nullptr) *first.reused = group.loaded.process;
    }
    group.loaded.process->send(request);
  }

  std::optional<Loaded> await_parse(Group& group) {
    Answer answer = await_answer(std::array{&group.loaded}, limits_);
    if (auto* lost = std::get_if<Lost>(&answer.content)) {
      SideFailure& failure = lost->failure;
      if (failure.status == Status::crash)
        failure = {Status::unreadable,
                   {.message = "LLVM crashed while reading it; make it again. " + failure.details.message}};
      for (const size_t entrant : group.entrants) finishers_[entrant].result.failure = failure;
      return std::nullopt;
    }
    return std::get<Loaded>(std::get<Reply>(answer.content));
  }

  bool load(Group& group) {
    std::optional<Loaded> parsed = await_parse(group);
    if (!parsed) return false;
    Loaded& loaded = *parsed;
    std::vector<BuiltPipeline> pipelines = std::exchange(loaded.pipelines, {});
    std::vector<StepKeys> keys;
    for (size_t i = 0; i < group.entrants.size(); ++i) {
      Finisher& finisher = finishers_[group.entrants[i]];
      finisher.result.passes = std::move(pipelines[i].passes);
      finisher.loaded = loaded;
      const Variant& variant = *entrants_[group.entrants[i]].variant;
      keys.push_back({std::move(pipelines[i].steps),
                      std::hash<std::string>()(optimisation_level(variant) + name_of(variant.lto))});
    }
    group.trie = build_trie(keys);
    return true;
  }

  Run request_for(const Group& group, const Segment& segment) {
    Run run{segment.variants[0], segment.first_step, segment.end_step};
    if (segment.branches.empty())
      run.outputs = is_first_round_ ? settings_.outputs
                                    : Outputs{.code = settings_.outputs.code, .object = settings_.outputs.object};
    if (const Replay* replay = entrants_[group.entrants[segment.variants[0]]].replay;
        replay != nullptr && segment.variants.size() == 1)
      run.replay = *replay;
    run.pass_limit = settings_.pass_limit;
    run.common_passes = common_passes_[group.entrants[segment.variants[0]]];
    run.counter = settings_.counter;
    run.spans = settings_.spans && is_first_round_;
    run.verify_each = settings_.verify_each;
    return run;
  }

  bool run_shared_prefix(Group& group) {
    if (group.trie.end_step == 0) return true;
    group.loaded.process->send(request_for(group, group.trie));
    const Answer answer = await_answer(std::array{&group.loaded}, limits_);
    if (const auto* lost = std::get_if<Lost>(&answer.content)) {
      fail(group, group.trie, *lost);
      return false;
    }
    for (const size_t entrant : group.entrants)
      finishers_[entrant].result.once = std::get<Finished>(std::get<Reply>(answer.content)).costs;
    return true;
  }

  void fail(const Group& group, const Segment& segment, const Lost& lost) {
    for (const uint32_t variant : segment.variants) {
      Finisher& finisher = finishers_[group.entrants[variant]];
      finisher.result.failure = lost.failure;
      finisher.seconds_before_failure = lost.seconds_before_step;
    }
  }

  /// Returns null if its variants have all failed. `is_last` of the segments that start from that parent.
  Runner* start(Group& group, const Segment& segment, const Watched& parent, const Costs& costs_before, bool is_last) {
    if (std::ranges::all_of(segment.variants, [&](uint32_t variant) {
          return finishers_[group.entrants[variant]].result.failure.has_value();
        }))
      return nullptr;
    Runner& runner = runners_.emplace_back();
    const bool uses_up_parent = is_last && is_only_round_;
    if (uses_up_parent && runs_in_place()) {
      runner.process = parent.process;
      runner.inherited_seconds = parent.inherited_seconds;
    } else {
      runner.inherited_seconds = parent.inherited_seconds + parent.process->cpu_seconds();
      const bool prepares = timed() && (settings_.rounds > 1 || runner.inherited_seconds > seconds_worth_preparing);
      const Fork request{settings_.keep_stderr, prepares ? std::optional(random_()) : std::nullopt};
      runner.process = uses_up_parent ? parent.process->fork_and_end(request) : parent.process->fork(request);
    }
    runner.group = &group;
    runner.segment = &segment;
    runner.costs_before = costs_before;
    return &runner;
  }

  int64_t next_slice(const Runner& runner) {
    const int64_t mean = settings_.rounds > 1
                             ? mean_slice
                             : std::clamp((runner.costs_before.total + runner.spent) / 10,
                                          shortest_slice_of_single_round, longest_slice_of_single_round);
    return timed() ? std::uniform_int_distribution(mean / 2, mean * 3 / 2)(random_) : 0;
  }

  void release(Runner& runner) {
    if (std::exchange(runner.running, true)) return;
    if (std::exchange(runner.started, true)) return runner.process->send(Resume{next_slice(runner)});
    Run run = request_for(*runner.group, *runner.segment);
    run.slice = next_slice(runner);
    runner.process->send(run);
  }

  void find_common_passes() {
    if (!timed() || groups_.empty()) return;
    std::vector<const PassList*> pipelines;
    for (const Group& group : groups_)
      for (const size_t entrant : group.entrants) pipelines.push_back(&finishers_[entrant].result.passes);
    std::vector<std::vector<bool>> common = common_passes(pipelines);
    auto next = common.begin();
    for (const Group& group : groups_)
      for (const size_t entrant : group.entrants) common_passes_[entrant] = std::move(*next++);
  }

  void take_turn() {
    std::vector<Watched*> running;
    if (timed()) {
      running.push_back(&*std::ranges::min_element(runners_, {}, &Runner::place));
    } else {
      for (Runner& runner : runners_) running.push_back(&runner);
    }
    for (Watched* runner : running) release(static_cast<Runner&>(*runner));

    Answer answer = await_answer(running, limits_);
    auto& runner = static_cast<Runner&>(*answer.from);
    runner.running = false;
    if (const auto* lost = std::get_if<Lost>(&answer.content)) {
      fail(*runner.group, *runner.segment, *lost);
    } else if (const auto* paused = std::get_if<Paused>(&std::get<Reply>(answer.content))) {
      runner.spent = paused->spent;
      runner.place = standings_.advance(runner.place, paused->stretch);
      return;
    } else {
      finish(runner, std::get<Finished>(std::get<Reply>(answer.content)));
    }
    runners_.remove_if([&](const Runner& other) { return &other == &runner; });
  }

  void finish(Runner& runner, Finished& finished) {
    // Ending a process is work too, and waits for the end of the round unless a copy takes over its memory.
    if (timed()) finished_.push_back(runner.process);
    if (!timed()) finished.costs.peak_bytes = 0;
    append_costs(runner.costs_before, finished.costs);

    std::vector<const Segment*> branches;
    branches.reserve(runner.segment->branches.size());
    for (const Segment& branch : runner.segment->branches) branches.push_back(&branch);
    std::ranges::shuffle(branches, random_);
    for (const Segment* branch : branches)
      if (Runner* next = start(*runner.group, *branch, runner, runner.costs_before, branch == branches.back()))
        next->place = runner.place;
    if (!branches.empty()) return;

    for (const uint32_t variant : runner.segment->variants) {
      Finisher& finisher = finishers_[runner.group->entrants[variant]];
      finisher.result.rounds.push_back(runner.costs_before);
      if (!is_first_round_) continue;
      std::ranges::copy(finished.codegen_passes, std::back_inserter(finisher.result.passes));
      finisher.result.observation = finished.observation;
      finisher.result.artifacts = finished.artifacts;
      finisher.result.bisection = finished.bisection;
      finisher.spot_checks_hold = finished.spot_checks_hold;
      if (settings_.trace) finisher.process = runner.process;
    }
  }

  Lane& lane_;
  const std::vector<Entrant>& entrants_;
  const RaceSettings& settings_;
  Limits limits_;
  std::vector<Finisher> finishers_;
  std::vector<std::vector<bool>> common_passes_;
  Standings standings_;
  std::list<Group> groups_;
  std::vector<std::pair<Group*, const Segment*>> starts_;
  std::list<Runner> runners_;
  std::vector<Worker> finished_;
  bool is_first_round_ = true;
  bool is_only_round_ = false;
  bool has_used_parses_ = false;
  static inline thread_local std::minstd_rand random_{std::random_device()()};
};

}  // namespace

std::vector<Finisher> race(Lane& lane, const std::vector<Entrant>& entrants, const RaceSettings& settings) {
  return Race(lane, entrants, settings).run();
}

TracedSide trace_of(const Finisher& finisher) {
  const Worker process = finisher.process;
  return {finisher.result.passes, process->call<Histories>(Recall()),
          [process](const SnapshotKey& key) { return process->call<Snapshot>(key); }};
}

}  // namespace pipediff
