#include "curate/survey.h"

#include <set>

#include "compare/input_warnings.h"
#include "model/binary_archive.h"
#include "run/module_job.h"

namespace pipediff {
namespace {

/// The canonical form leaves out debug info and probes, but a corpus may well want a module with and without them.
std::string digest_of(const Observation& observation) {
  CacheKey key(fmt::format("{} {}", observation.input.probes > 0, observation.input.functions_with_debug_info > 0));
  for (const auto& [name, function] : observation.ir.functions) key.add(name).add(encode(function.digest));
  for (const auto& [name, global] : observation.ir.globals) key.add(name).add(encode(global.digest));
  return key.digest();
}

std::vector<std::string> passes_that_act(const TracedSide& trace) {
  std::set<uint32_t> positions;
  for (const auto& [name, history] : trace.histories)
    for (uint32_t state = 0; const PassEvent& event : history.events)
      if (std::exchange(state, event.state) != event.state) positions.insert(event.position);
  std::vector<std::string> labels;
  for (const uint32_t position : positions)
    if (const PassEntry& pass = trace.passes.at(position); !pass.container) labels.push_back(position_label(pass));
  return labels;
}

std::string problem_of(const SideFailure& failure) {
  std::string message = failure.details.message.substr(0, failure.details.message.find('\n'));
  if (failure.status == Status::unreadable) return message;
  return fmt::format("{} in {}: {}", name_of(failure.status), failure.details.pass.value_or("LLVM"), message);
}

/// Reading a program does not need its link.
std::vector<CorpusEntry> modules_of(const CorpusEntry& entry) {
  std::vector<CorpusEntry> modules;
  modules.reserve(entry.files.size());
  for (const SourceFile& file : entry.files) modules.push_back({.name = entry.name, .files = {file}});
  return modules;
}

}  // namespace

struct Surveyor::Seen {
  std::string problem;
  InputFacts facts;
  std::string digest;
  std::vector<std::string> passes;
  PIPEDIFF_FIELDS(problem, facts, digest, passes)
};

Surveyor::Surveyor(Variant variant, RunSettings settings, Progress progress)
    : variant_(std::move(variant)),
      settings_(std::move(settings)),
      progress_(std::move(progress)),
      workspace_({variant_}, settings_) {}

Surveyor::Seen Surveyor::look_at(Lane& lane, const CorpusEntry& entry, ResultCache& cache) const {
  Subject subject(lane, entry, workspace_.front_end());
  subject.prepare_for({variant_});
  const CacheKey key = CacheKey("survey").add(cache.side_key(lane, variant_, subject.input_digest(variant_)));
  if (const auto stored = settings_.cache ? workspace_.cache().get(key) : std::nullopt) return decode<Seen>(*stored);

  const RaceSettings settings{
      .outputs = {.observation = true, .code = settings_.codegen ? CodeFormat::listing : CodeFormat::none},
      .limits = limits_of(settings_),
      .trace = !variant_.pipeline.empty() || settings_.codegen,
      .finds_function = false};
  const Outcome outcome = std::move(subject.run({&variant_}, settings)[0]);
  if (outcome.result.failure) return {problem_of(*outcome.result.failure)};
  Seen seen{.facts = outcome.result.observation.input, .digest = digest_of(outcome.result.observation)};
  if (outcome.trace) seen.passes = passes_that_act(*outcome.trace);
  if (settings_.cache) workspace_.cache().put(key, encode(seen));
  return seen;
}

std::vector<Survey> Surveyor::survey(const std::vector<CorpusEntry>& entries) const {
  ResultCache cache(workspace_.cache(), settings_, Counter::none);
  std::vector<Survey> surveys(entries.size());
  std::map<std::string, uint32_t> pass_numbers;
  std::mutex mutex;
  double done = 0;
  progress_("reading", 0);
  run_on_lanes(entries.size(), settings_.jobs, false, [&](Lane& lane, size_t i) {
    const CorpusEntry& entry = entries[i];
    Survey& survey = surveys[i];
    CacheKey whole("entry");
    if (const auto& program = entry.program)
      whole.add(encode(std::vector{program->link_flags, program->train_arguments, program->test_arguments}));
    for (const CorpusEntry& part : variant_.pipeline.empty() ? modules_of(entry) : std::vector{entry}) {
      const Seen seen = look_at(lane, part, cache);
      if (survey.problem.empty()) survey.problem = seen.problem;
      add_facts(survey.facts, seen.facts);
      whole.add(seen.digest);
      const std::scoped_lock lock(mutex);
      for (const std::string& pass : seen.passes)
        survey.passes.push_back(pass_numbers.try_emplace(pass, pass_numbers.size()).first->second);
    }
    survey.digest = whole.digest();
    const std::scoped_lock lock(mutex);
    progress_("reading", ++done / static_cast<double>(entries.size()));
  });
  return surveys;
}

}  // namespace pipediff
