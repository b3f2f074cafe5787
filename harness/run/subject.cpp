#include "run/subject.h"

#include <algorithm>

#include "run/diagnosis.h"
#include "run/identity.h"

namespace pipediff {

Subject::Read& Subject::read_so_far(const Variant& variant) {
  const bool has_sources =
      std::ranges::any_of(entry_.files, [](const SourceFile& file) { return !file.language.empty(); });
  const auto [known, added] = inputs_.try_emplace(has_sources ? front_end_flags(variant) : std::vector<std::string>());
  if (added) known->second.modules.resize(entry_.files.size());
  return known->second;
}

std::shared_ptr<const ModuleInput> Subject::read_module(Read& read, size_t index, const Variant& variant) const {
  auto& module = read.modules[index];
  if (!module) module = std::make_shared<ModuleInput>(front_end_.read(entry_.files[index], variant));
  return module;
}

const Subject::Read& Subject::read(const Variant& variant) {
  Read& read = read_so_far(variant);
  if (!read.digest.empty() || !read.problem.empty()) return read;
  try {
    lane_.share(entry_.files.size(), [&](Lane&, size_t i) { read_module(read, i, variant); });
  } catch (const Error& error) {
    read.problem = error.what();
    return read;
  }
  for (const auto& module : read.modules) read.digest += content_digest(module->bytes);
  if (read.modules.size() > 1) read.digest = content_digest(read.digest);
  return read;
}

void Subject::prepare_for(const std::vector<Variant>& variants) {
  if (program_) return;
  if (std::ranges::any_of(variants,
                          [](const Variant& variant) { return variant.lto != Lto::none || needs_training(variant); })) {
    program_.emplace();
  } else if (executes_ && read(variants[0]).problem.empty()) {
    // Bitcode, too, holds its names as plain text, which spares most modules the parse.
    if (input(variants[0])->bytes.find("main") == std::string::npos) return;
    const Variant plain{.text = "none", .llvm = variants[0].llvm};
    const Finisher loaded = race(lane_, {{&plain, input(variants[0])}}, {.limits = {60, INT64_MAX}})[0];
    if (std::ranges::count(loaded.loaded.definitions, "main") != 0) program_.emplace();
  }
}

std::string Subject::input_digest(const Variant& variant) {
  if (!program_ || read(variant).digest.empty()) return read(variant).digest;
  CacheKey key("program");
  key.add(read(variant).digest);
  for (const auto* words : {&program_->link_flags, &program_->train_arguments})
    add_arguments(key, *program_, *words, [](const fs::path& file) { return content_digest(read_file(file)); });
  return key.digest();
}

bool Subject::is_new(const Variant& variant) const {
  return entry_.files.size() > 1 &&
         std::ranges::any_of(entry_.files, [&](const SourceFile& file) { return front_end_.is_new(file, variant); });
}

int64_t Subject::size(const Variant& variant) {
  constexpr int text_bytes_per_bitcode_byte = 4;
  int64_t total = 0;
  for (size_t i = 0; i < entry_.files.size(); ++i) {
    const SourceFile& file = entry_.files[i];
    std::error_code unreadable;
    if (file.language.empty())
      total += static_cast<int64_t>(fs::file_size(file.path, unreadable)) /
               (file.path.extension() == ".ll" ? text_bytes_per_bitcode_byte : 1);
    else if (read(variant).problem.empty())
      total += std::ssize(read(variant).modules[i]->bytes);
  }
  return total;
}

ProgramEntrant Subject::entrant_for(const Variant& variant, Limits limits) {
  if (Read& begun = read_so_far(variant); program_ && begun.problem.empty() && !needs_training(variant))
    return {&variant, begun.modules, [&, this](size_t index) { return read_module(begun, index, variant); }};
  const Read& input = read(variant);
  if (!input.problem.empty()) throw Error("{}", input.problem);
  ProgramEntrant entrant{&variant, input.modules};
  if (!needs_training(variant)) return entrant;
  return trainings_.try_emplace(variant.text, lane_, program_.value(), entrant, limits).first->second.entrant();
}

std::vector<Outcome> Subject::run_module(const std::vector<ProgramEntrant>& entrants, const RaceSettings& settings) {
  std::vector<Entrant> racers;
  racers.reserve(entrants.size());
  for (const ProgramEntrant& entrant : entrants) racers.push_back({entrant.variant, entrant.modules[0]});
  std::vector<Outcome> outcomes;
  for (Finisher& finisher : race_and_diagnose(lane_, racers, settings)) {
    Outcome& outcome = outcomes.emplace_back();
    if (finisher.process) outcome.trace = trace_of(finisher);
    outcome.result = std::move(finisher.result);
  }
  return outcomes;
}

std::vector<Outcome> Subject::run(const std::vector<const Variant*>& variants, const RaceSettings& settings) {
  std::vector<Outcome> outcomes(variants.size());
  std::vector<ProgramEntrant> entrants;
  for (size_t i = 0; i < variants.size(); ++i) {
    lane_.server(*variants[i]);  // A fault in the variant itself ends the whole run.
    try {
      entrants.push_back(entrant_for(*variants[i], settings.limits));
    } catch (const Error& error) {
      outcomes[i].result.failure = {Status::unreadable, {.message = error.what()}};
    }
  }
  std::vector<Outcome> made =
      program_ ? build_programs(lane_, *program_, entrants, settings) : run_module(entrants, settings);
  auto next = made.begin();
  for (Outcome& outcome : outcomes)
    if (!outcome.result.failure) outcome = std::move(*next++);
  return outcomes;
}

SideResult Subject::build_unoptimised(const Variant& like, Limits limits) {
  const Variant plain{.text = "O0", .pipeline = "default<O0>", .llvm = like.llvm};
  return build_programs(lane_, program_.value(), {{&plain, read(like).modules}}, {.limits = limits})[0].result;
}

bool Subject::passes_spot_checks(Pair<const Variant*> variants, Pair<const Replay*> replays, RaceSettings settings) {
  if (program_) return false;
  settings.fresh = true;
  const std::vector<Entrant> entrants{
      {variants.baseline, input(*variants.baseline), Phase::optimise, replays.baseline},
      {variants.candidate, input(*variants.candidate), Phase::optimise, replays.candidate}};
  return std::ranges::all_of(race(lane_, entrants, settings), &Finisher::spot_checks_hold);
}

}  // namespace pipediff
