// The options of a comparison. One table serves the command line and suites.
#pragma once

#include <span>

#include "model/observation.h"
#include "model/shard.h"

namespace pipediff {

PIPEDIFF_ENUM(Measure, time, instructions, none)
PIPEDIFF_ENUM(Metric, time, memory, ir, weighted_cost, machine, text_bytes, stack_bytes, spills)
PIPEDIFF_ENUM(Scope, total, module, pass)

struct Budget {
  Metric metric = Metric::time;
  Scope scope = Scope::total;
  std::string name;               ///< Of the module or pass; "*" for each that has no budget of its own.
  std::optional<double> percent;  ///< Nothing for no limit.
};

constexpr int default_rounds = 6;

/// What decides the work that is done. Comparisons that agree on it can share their runs.
struct RunSettings {
  Measure measure = Measure::time;
  std::optional<int> runs;
  std::optional<double> resolve_percent;
  double resolve_seconds = 600;
  bool codegen = false;
  bool blame = false;
  bool execute = false;
  bool program = false;
  std::vector<std::string> link_flags, arguments;  ///< Of --program.
  bool diffs = false;
  bool spans = false;
  Ignored ignored;
  std::vector<std::string> only_modules;
  std::optional<Shard> shard;
  double timeout_seconds = 120;
  int64_t memory_mib = 4096;
  int jobs = 0;  ///< 0 for as many as the machine has room for.
  bool cache = true;

  bool operator==(const RunSettings&) const = default;
};

struct Settings {
  RunSettings run;
  bool expect_same = false;
  std::vector<Budget> budgets;  ///< A later one overrides an earlier one, and any overrides the default.
};

struct Setting {
  std::string_view name;
  std::string_view value_name;  ///< Empty for a switch, which takes "true" or "false".
  std::string_view help;
  void (*apply)(Settings&, std::string_view value);
};

std::span<const Setting> all_settings();

void apply_setting(Settings& settings, std::string_view name, std::string_view value);

/// Refuses options that contradict each other, and budgets for what is not measured.
void check_settings(const Settings& settings);

/// The options of `ab` that give the same differences as these settings.
std::vector<std::string> deciding_options(const RunSettings& settings);

/// The other options that bear on a result or a verdict, where they are not the default.
std::vector<std::string> other_options(const Settings& settings);

/// Takes back what `deciding_options` and `other_options` give.
void apply_options(Settings& settings, const std::vector<std::string>& options);

/// "2/8"
Shard parse_shard(std::string_view text);

struct ComparisonPlan {
  std::string name;
  std::vector<std::string> inputs;
  Pair<Variant> variants;
  Settings settings;
};

}  // namespace pipediff
