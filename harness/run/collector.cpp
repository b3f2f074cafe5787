#include "run/collector.h"

#include <algorithm>
#include <condition_variable>

#include "compare/pipeline_alignment.h"
#include "model/binary_archive.h"

namespace pipediff {
namespace {

// A table of costs is as large for one module as for a thousand, so modules are written down together.
constexpr std::chrono::seconds writing_interval(1);

}  // namespace

template <class Archive>
void save(Archive& archive, const CostTable& table) {
  archive(table.sums());
}

template <class Archive>
void load(Archive& archive, CostTable& table) {
  CostReport sums;
  archive(sums);
  table = CostTable::of_report(sums);
}

Collector::Collector(std::vector<std::string> names) : tallies(names.size()), names_(std::move(names)) {
  pending_.tallies.resize(names_.size());
}

void Collector::resume(Journal& journal, const std::function<std::string(int64_t)>& digest_at) {
  journal.replay([&](std::string_view bytes) {
    auto record = decode<Record>(bytes);
    resumed_seconds_ = record.seconds;
    if (!record.rounds_over.empty()) return resumed_batches_.push_back(std::move(record));
    resumed_.merge(record.digests);
    for (size_t match = 0; match < tallies.size(); ++match) {
      for (auto& [place, module] : record.tallies.at(match).modules) spool_diffs(module);
      tallies[match].add(std::move(record.tallies[match]));
    }
  });
  if (!std::ranges::all_of(resumed_, [&](const auto& entry) { return digest_at(entry.first) == entry.second; })) {
    journal.clear();
    tallies = std::vector<Tally>(names_.size());
    resumed_.clear();
    resumed_batches_.clear();
    resumed_seconds_ = 0;
  }
  journal_ = &journal;
  writer_ = std::jthread([this](const std::stop_token& stop) {
    std::condition_variable_any timer;
    std::unique_lock lock(mutex_);
    while (!timer.wait_for(lock, stop, writing_interval, [&] { return stop.stop_requested(); })) write_pending();
  });
}

void Collector::add(int64_t place, const std::string& digest, std::vector<MatchResult> results) {
  // Whatever kills a run may kill a worker first, and that must not be held against LLVM.
  const bool lasts = journal_ != nullptr && std::ranges::none_of(results, [](const MatchResult& result) {
                       return is_failure(result.module.status);
                     });
  const std::scoped_lock lock(mutex_);
  if (lasts) pending_.digests[place] = digest;
  for (size_t match = 0; match < results.size(); ++match)
    (lasts ? pending_.tallies : tallies)[match].add(tally_of(match, place, std::move(results[match])));
}

Tally Collector::tally_of(size_t match, int64_t place, MatchResult result) {
  Tally tally{.opcodes = result.module.opcodes, .costs = std::move(result.costs).value_or(CostTable())};
  ModuleResult& module = tally.modules[place] = std::move(result.module);
  std::erase_if(module.opcodes, [](const auto& opcode) { return opcode.second.baseline == opcode.second.candidate; });
  module.functions.shrink_to_fit();
  spool_diffs(module);
  if (!result.passes.baseline.empty() && place < std::min(tallies[match].pipelines_from.value_or(INT64_MAX),
                                                          pending_.tallies[match].pipelines_from.value_or(INT64_MAX))) {
    tally.pipelines_from = place;
    tally.pipelines = pipeline_rows(result.passes.baseline, result.passes.candidate);
  }
  if (!result.spans.baseline.empty() || !result.spans.candidate.empty())
    timelines.push_back({names_[match], module.name, [spans = spool_.keep(encode(result.spans))] {
                           return decode<Pair<std::vector<Span>>>(spans.str());
                         }});
  return tally;
}

void Collector::spool_diffs(ModuleResult& module) {
  const auto spool = [&](std::optional<LongText>& diff) {
    if (diff) diff = spool_.keep(diff->str());
  };
  for (FunctionResult& function : module.functions) {
    spool(function.diff);
    spool(function.assembly_diff);
    if (function.blame) spool(function.blame->diff);
  }
  for (GlobalResult& global : module.globals) spool(global.diff);
}

void Collector::write_pending() {
  if (pending_.digests.empty()) return;
  pending_.seconds = seconds();
  try {
    journal_->append(encode(pending_));
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the report will fail on the same spool, and say so.
  }
  pending_.digests.clear();
  for (size_t match = 0; match < tallies.size(); ++match)
    tallies[match].add(std::exchange(pending_.tallies[match], {}));
}

void Collector::finish_modules() {
  writer_ = {};
  write_pending();
  for (const Record& batch : std::exchange(resumed_batches_, {}))
    if (batch.rounds_over == timed_modules_digest()) average_in(batch);
}

void Collector::add_rounds(const std::vector<CostTable>& batch) {
  Record record{.rounds_over = timed_modules_digest(), .seconds = seconds()};
  for (const CostTable& costs : batch) record.tallies.push_back({.costs = costs});
  if (journal_ != nullptr) journal_->append(encode(record));
  average_in(record);
}

void Collector::average_in(const Record& batch) {
  for (size_t match = 0; match < tallies.size(); ++match)
    if (const CostTable& costs = batch.tallies.at(match).costs; costs.rounds() > 0)
      tallies[match].costs.add_rounds(costs);
}

// A module that failed before the kill is tried again, and may not fail again.
std::string Collector::timed_modules_digest() const {
  std::string timed;
  for (const Tally& tally : tallies)
    for (const auto& [place, module] : tally.modules) timed += was_timed(module) ? '1' : '0';
  return content_digest(timed);
}

double Collector::seconds() const {
  return resumed_seconds_ + std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

}  // namespace pipediff
