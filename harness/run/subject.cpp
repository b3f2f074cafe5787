#include "run/subject.h"

#include <algorithm>

#include "run/diagnosis.h"

namespace pipediff {

const Subject::Read& Subject::read(const Variant& variant) {
  const SourceFile& file = entry_.files.front();
  const auto [known, added] = inputs_.try_emplace(FrontEnd::recipe(file, variant));
  Read& read = known->second;
  if (!added) return read;
  try {
    read.input = std::make_shared<ModuleInput>(front_end_.read(file, variant));
    read.digest = content_digest(read.input->bytes);
  } catch (const Error& error) {
    read.problem = error.what();
  }
  return read;
}

std::string Subject::input_digest(const Variant& variant) { return read(variant).digest; }

int64_t Subject::size(const Variant& variant) {
  constexpr int text_bytes_per_bitcode_byte = 4;
  const SourceFile& file = entry_.files.front();
  if (!file.language.empty()) return input(variant) ? std::ssize(input(variant)->bytes) : 0;
  std::error_code unreadable;
  const auto bytes = static_cast<int64_t>(fs::file_size(file.path, unreadable));
  return file.path.extension() == ".ll" ? bytes / text_bytes_per_bitcode_byte : bytes;
}

std::vector<Outcome> Subject::run(const std::vector<const Variant*>& variants, const RaceSettings& settings) {
  std::vector<Entrant> entrants;
  for (const Variant* variant : variants)
    if (input(*variant)) entrants.push_back({variant, input(*variant)});
  std::vector<Finisher> finishers = race_and_diagnose(lane_, entrants, settings);

  std::vector<Outcome> outcomes;
  auto finisher = finishers.begin();
  for (const Variant* variant : variants) {
    Outcome& outcome = outcomes.emplace_back();
    if (!input(*variant)) {
      outcome.result.failure = {Status::unreadable, {.message = read(*variant).problem}};
      continue;
    }
    if (finisher->process) outcome.trace = trace_of(*finisher);
    outcome.result = std::move(finisher++->result);
  }
  return outcomes;
}

bool Subject::passes_spot_checks(Pair<const Variant*> variants, Pair<std::vector<SpotCheck>> checks,
                                 RaceSettings settings) {
  settings.fresh = true;
  const std::vector<Entrant> entrants{
      {variants.baseline, input(*variants.baseline), Phase::optimise, std::move(checks.baseline)},
      {variants.candidate, input(*variants.candidate), Phase::optimise, std::move(checks.candidate)}};
  return std::ranges::all_of(race(lane_, entrants, settings), &Finisher::spot_checks_hold);
}

}  // namespace pipediff
