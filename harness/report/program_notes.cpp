#include "report/program_notes.h"

#include <fmt/format.h>

#include "report/text.h"

namespace pipediff {
namespace {

using Words = std::vector<std::string>;

/// "3 imports, such as mix into main.c"
template <class Item, class Describe>
void add_example(Words& words, const std::vector<Item>& items, std::string_view noun, std::string_view predicate,
                 Describe describe) {
  if (!items.empty())
    words.push_back(fmt::format("{} {} ({}{})", counted(std::ssize(items), noun), predicate,
                                items.size() > 1 ? "such as " : "", describe(items[0])));
}

Words words_on(const ProgramResult& program, bool misbehaves) {
  Words words;
  if (program.executed && !misbehaves) words.emplace_back("both sides behave like the unoptimised program");
  if (const auto& time = program.run_time)
    words.push_back(fmt::format("run time {}, {} {}, from {}", name_of(time->verdict),
                                growth_text(time->baseline, time->candidate), interval_text(*time, "seconds"),
                                cost_text(time->baseline, "seconds")));
  if (const auto& size = program.linked_text_bytes)
    words.push_back(
        fmt::format("linked text {} → {} bytes ({})", grouped(size->baseline), grouped(size->candidate),
                    growth_text(static_cast<double>(size->baseline), static_cast<double>(size->candidate))));
  const auto describe = [](const Import& import) {
    return clipped(demangled(import.function), 30) + " into " + import.module;
  };
  add_example(words, program.imports.baseline, "import", "only in the baseline", describe);
  add_example(words, program.imports.candidate, "import", "only in the candidate", describe);
  return words;
}

Words words_on(const ProfileResult& profile) {
  Words words{fmt::format("the {}'s profile matches {} of {}", name_of(profile.side), grouped(profile.use.matched),
                          counted(profile.use.functions, "function"))};
  const auto describe = [](const Promotion& call) {
    return clipped(demangled(call.target), 30) + " in " + clipped(demangled(call.function), 30);
  };
  add_example(words, profile.promoted_only_here, "indirect call", "promoted only there", describe);
  add_example(words, profile.promoted_without_weight, "promoted call", "without !prof", describe);
  add_example(words, profile.use.wrong_weights, "function", "with wrong weights", [](const WrongWeights& wrong) {
    return fmt::format("{}: its {} ran {} times, and its weights add up to {}", clipped(demangled(wrong.function), 30),
                       wrong.opcode, grouped(wrong.executed), grouped(wrong.weights));
  });
  return words;
}

}  // namespace

std::vector<std::string> program_notes(const Comparison& comparison) {
  std::vector<std::string> notes;
  for (const ModuleResult& module : comparison.modules) {
    const auto add = [&](const Words& words) {
      if (!words.empty()) notes.push_back(fmt::format("{}: {}.", module.name, fmt::join(words, "; ")));
    };
    if (module.program) add(words_on(*module.program, module.failure.has_value()));
    for (const ProfileResult& profile : module.profiles.value_or(std::vector<ProfileResult>())) add(words_on(profile));
  }
  return notes;
}

}  // namespace pipediff
