// The result of a run. Its JSON is described by reports/report.schema.json; what was not measured is absent.
#pragma once

#include <cstdint>
#include <map>

#include "model/baseline_check.h"
#include "model/fields.h"
#include "model/input_facts.h"
#include "model/long_text.h"
#include "model/program.h"
#include "model/shard.h"
#include "model/trend.h"

namespace pipediff {

constexpr int report_format = 1;

// Each starts with a value that cannot pass for "same".
PIPEDIFF_ENUM(Status, unreadable, same, differs, crash, hang, out_of_memory, broken, miscompile, nondeterministic)
PIPEDIFF_ENUM(Verdict, changed, same, regressed)
PIPEDIFF_ENUM(CostVerdict, inconclusive, same, slower, faster)

PIPEDIFF_ENUM(Side, baseline, candidate, both)
PIPEDIFF_ENUM(Stage, ir, codegen)
PIPEDIFF_ENUM(Mark, same, changed, moved_from, moved_to, added, dropped)

struct Failure {
  Side side = Side::both;
  std::optional<std::string> pass, position, function;
  std::string message;
  PIPEDIFF_FIELDS(side, pass, position, function, message)
};

struct Counts {
  std::optional<Pair<int64_t>> ir, vector_loops, machine, text_bytes, stack_bytes, spills;
  std::optional<Pair<double>> weighted_cost;
  PIPEDIFF_FIELDS(ir, vector_loops, machine, text_bytes, stack_bytes, spills, weighted_cost)
};

/// A function that passed on a difference which began elsewhere, and the pass at which it took it over.
struct Hop {
  std::string function, pass, position;
  PIPEDIFF_FIELDS(function, pass, position)
};

/// The point after which the two sides never agree again.
struct Blame {
  std::string position;  ///< "simplifycfg@7"
  std::string origin;    ///< The function in which the difference began.
  std::vector<Hop> via;  ///< From the function itself towards the origin; empty if it is the origin.
  std::string change;    ///< What the candidate has at that point: "more branches".
  int64_t size = 0;      ///< Lines of the origin at that point.
  std::optional<LongText> diff;
  Pair<std::vector<std::string>> remarks;  ///< Those that only one side gave.
  PIPEDIFF_FIELDS(position, origin, via, change, size, diff, remarks)
};

struct FunctionResult {
  std::string name;
  Stage stage = Stage::ir;  ///< The first stage at whose end it differs.
  std::optional<Status> ir_status, codegen_status;
  std::optional<Side> only_in;
  std::optional<std::string> only_differs_in;  ///< "flags", "attributes and metadata"
  bool no_longer_vectorised = false;
  Counts counts;
  std::optional<std::string> first_pass;
  std::optional<Blame> blame;
  std::optional<LongText> diff, assembly_diff;  ///< Unified diffs of the final code, where asked for.
  PIPEDIFF_FIELDS(name, stage, ir_status, codegen_status, only_in, only_differs_in, no_longer_vectorised, counts,
                  first_pass, blame, diff, assembly_diff)
};

struct GlobalResult {
  std::string name;
  std::optional<Side> only_in;
  std::optional<LongText> diff;
  PIPEDIFF_FIELDS(name, only_in, diff)
};

/// The uncertainty of a pair of means. That of a sum of independent pairs is the sum, member by member.
struct Spread {
  double baseline_variance = 0;
  double candidate_variance = 0;
  double covariance = 0;
  double residual_variance = 0;         ///< Of the candidate, given the baseline.
  double residual_variance_spread = 0;  ///< The denominator of Welch and Satterthwaite's degrees of freedom.
  PIPEDIFF_FIELDS(baseline_variance, candidate_variance, covariance, residual_variance, residual_variance_spread)
};

struct CostRow {
  std::string name;
  std::optional<std::string> kind;    ///< In `passes`: "pass", "analysis" or "manager".
  std::optional<std::string> within;  ///< The position that asked for an analysis; the module of a function.
  double baseline = 0;
  double candidate = 0;
  std::optional<double> ratio, low, high;         ///< Candidate over baseline, with its 95% interval.
  std::optional<double> change_low, change_high;  ///< The 95% interval of candidate minus baseline.
  CostVerdict verdict = CostVerdict::inconclusive;
  std::optional<Spread> spread;  ///< Absent after a single timed round.
  PIPEDIFF_FIELDS(name, kind, within, baseline, candidate, ratio, low, high, change_low, change_high, verdict, spread)
};

struct ProgramResult {
  std::optional<Pair<int64_t>> linked_text_bytes;
  Pair<std::vector<Import>> imports;  ///< Those of one side only.
  bool executed = false;
  std::optional<CostRow> run_time;  ///< CPU seconds.
  PIPEDIFF_FIELDS(linked_text_bytes, imports, executed, run_time)
};

/// What one side made of its profile.
struct ProfileResult {
  Side side = Side::candidate;
  ProfileUse use;
  std::vector<Promotion> promoted_only_here;
  std::vector<Promotion> promoted_without_weight;
  PIPEDIFF_FIELDS(side, use, promoted_only_here, promoted_without_weight)
};

struct ModuleResult {
  std::string name;
  std::string input;  ///< The file or manifest that it came from, as a command would name it.
  std::optional<std::vector<std::string>> more_inputs;  ///< Under --program.
  std::string input_digest;                             ///< Of the baseline's unoptimised IR.
  Status status = Status::unreadable;
  std::optional<Status> ir_status, codegen_status;
  std::optional<Failure> failure;
  Counts counts;
  std::optional<Pair<int64_t>> peak_memory_bytes;
  std::optional<int64_t> functions_compared;
  std::map<std::string, Pair<int64_t>> opcodes;  ///< Those whose counts differ.
  std::vector<FunctionResult> functions;         ///< Those that differ.
  std::vector<GlobalResult> globals;             ///< Those that differ.
  std::optional<ProgramResult> program;
  std::optional<std::vector<ProfileResult>> profiles;
  std::optional<std::vector<InputWarning>> warnings;
  PIPEDIFF_FIELDS(name, input, more_inputs, input_digest, status, ir_status, codegen_status, failure, counts,
                  peak_memory_bytes, functions_compared, opcodes, functions, globals, program, profiles, warnings)
};

struct Resolution {
  double target_percent = 0;
  bool reached = false;  ///< Else the time budget ran out.
  PIPEDIFF_FIELDS(target_percent, reached)
};

struct CostReport {
  std::string unit;     ///< "seconds" or "instructions"
  std::string counter;  ///< Figures of different counters must not be compared.
  int rounds = 0;       ///< The fewest that any module had.
  std::optional<Resolution> resolution;
  CostRow total;
  std::vector<CostRow> phases, passes, positions, analyses, modules, functions;
  int64_t functions_measured = 0;  ///< Of which `functions` lists a few.
  PIPEDIFF_FIELDS(unit, counter, rounds, resolution, total, phases, passes, positions, analyses, modules, functions,
                  functions_measured)
};

/// Differences with one cause.
struct Finding {
  std::string pass, change;
  Stage stage = Stage::ir;
  int64_t functions = 0;
  int64_t modules = 0;
  double weighted_cost_change = 0;
  int64_t instructions_change = 0;  ///< Machine instructions if the stage is codegen.
  std::string example_module, example_function;
  PIPEDIFF_FIELDS(pass, change, stage, functions, modules, weighted_cost_change, instructions_change, example_module,
                  example_function)
};

/// A line of two pipelines side by side.
struct PipelineRow {
  Mark mark = Mark::same;
  int depth = 0;
  std::optional<std::string> baseline, candidate;
  PIPEDIFF_FIELDS(mark, depth, baseline, candidate)
};

PIPEDIFF_ENUM(RegressionKind, failure, expectation, budget, baseline, history)

struct Regression {
  RegressionKind kind = RegressionKind::failure;
  std::optional<std::string> module;
  std::string message;
  PIPEDIFF_FIELDS(kind, module, message)
};

struct Comparison {
  std::string name;
  std::string baseline, candidate;
  Pair<std::string> llvm;             ///< Versions.
  std::vector<std::string> options;   ///< Those of `ab` that decide what differs, such as "--codegen".
  std::vector<std::string> settings;  ///< The others that bear on the result, such as "--budget=time=2%".
  Verdict verdict = Verdict::changed;
  std::vector<Regression> regressions;
  std::vector<Finding> findings;
  Counts counts;
  std::optional<Pair<int64_t>> peak_memory_bytes;  ///< Of the module that needed most.
  std::map<std::string, Pair<int64_t>> opcodes;
  std::vector<PipelineRow> pipelines;
  std::vector<ModuleResult> modules;
  std::optional<CostReport> time;
  std::optional<BaselineCheck> stored_baseline;
  std::optional<int64_t> resumed_modules;  ///< Those that a killed run had finished.
  std::optional<Portion> portion;          ///< In a shard.
  PIPEDIFF_FIELDS(name, baseline, candidate, llvm, options, settings, verdict, regressions, findings, counts,
                  peak_memory_bytes, opcodes, pipelines, modules, time, stored_baseline, resumed_modules, portion)
};

struct Report {
  int format = report_format;
  std::string pipediff;  ///< The version that wrote it.
  std::string started;   ///< ISO 8601, UTC.
  std::string host_triple;
  std::optional<Shard> shard;
  std::vector<Comparison> comparisons;
  std::optional<std::vector<Trend>> trends;  ///< With --history: the totals, and the passes that shifted.
  PIPEDIFF_FIELDS(format, pipediff, started, host_triple, shard, comparisons, trends)
};

/// Whether LLVM failed, or the module could not be read, so that there are not two outputs to compare.
constexpr bool is_failure(Status status) { return status != Status::same && status != Status::differs; }

}  // namespace pipediff
