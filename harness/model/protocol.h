// What the driver asks of a worker process, and what it answers. A worker does nothing between two requests.
#pragma once

#include <variant>

#include "model/observation.h"

namespace pipediff {

constexpr int worker_socket = 3;

/// What cost is read from. `software` stands in for `hardware` in tests on machines without a counter.
PIPEDIFF_ENUM(Counter, none, cpu_time, hardware, software, valgrind)

/// Valgrind's client request that reads the count; valgrind/counter.c answers it.
constexpr unsigned long valgrind_count_request = ('P' << 24) | ('D' << 16);

/// Makes a copy of the process, which serves the socket sent along. Answer: Forked. The copy starts once it has been
/// sent two files there: one for its Whereabouts, and one for what it prints.
struct Fork {
  bool keep_stderr = false;
  std::optional<uint64_t> layout_seed;  ///< For a timed copy: takes its page faults now, and shuffles its heap.
  PIPEDIFF_FIELDS(keep_stderr, layout_seed)
};
struct Forked {
  int pid = 0;
  PIPEDIFF_FIELDS(pid)
};

/// Sets LLVM's global options, once in a line of processes. Answer: Configured.
struct Configure {
  std::vector<std::string> flags;
  std::vector<std::string> plugins;
  PIPEDIFF_FIELDS(flags, plugins)
};
struct Configured {
  std::string version;
  std::string host_triple;
  std::string host_cpu;
  std::vector<std::string> loaded_files;
  PIPEDIFF_FIELDS(version, host_triple, host_cpu, loaded_files)
};

struct ModuleInput {
  std::string name;
  std::string bytes;                ///< IR text or bitcode.
  std::string summary;              ///< After a link: the combined index, as bitcode.
  std::string count_branches_into;  ///< For a training build: the file that its program is to write,
  std::string branch_counts;        ///< and for the build that uses the profile, what it wrote.
  PIPEDIFF_FIELDS(name, bytes, summary, count_branches_into, branch_counts)
};

/// Parses a module and builds a pipeline for each variant. Answer: Loaded.
struct Load {
  ModuleInput input;
  std::vector<Variant> variants;
  Phase phase = Phase::optimise;
  Ignored ignored;
  bool trace = false;                                        ///< Records each function's history.
  std::optional<std::pair<uint32_t, uint32_t>> kept_bodies;  ///< A range of the definitions; the rest are emptied.
  bool print_pipelines = false;
  bool in_program = false;   ///< Sets the optimiser up as clang and lld do, not as opt does.
  bool is_verified = false;  ///< By an earlier process.
  PIPEDIFF_FIELDS(input, variants, phase, ignored, trace, kept_bodies, print_pipelines, in_program, is_verified)
};
struct BuiltPipeline {
  PassList passes;
  std::vector<uint64_t> steps;  ///< One key for each top-level pass. Equal keys mean equal work.
  std::string text;             ///< As -print-pipeline-passes would give it, which is not always faithful.
  PIPEDIFF_FIELDS(passes, steps, text)
};
struct Loaded {
  std::string triple;
  std::vector<std::string> definitions;
  std::vector<BuiltPipeline> pipelines;
  std::vector<std::string> local_names;
  bool position_independent = false;
  bool uses_cxx = false;
  PIPEDIFF_FIELDS(triple, definitions, pipelines, local_names, position_independent, uses_cxx)
};

PIPEDIFF_ENUM(CodeFormat, none, listing, assembly, object)

/// What to do after a pipeline's last pass.
struct Outputs {
  bool observation = false;
  bool bitcode = false;
  bool ir_text = false;
  CodeFormat code = CodeFormat::none;
  bool object = false;  ///< Before the link of LTO, this is the only output.
  PIPEDIFF_FIELDS(observation, bitcode, ir_text, code, object)
};

/// What a function should be after a top-level pass.
struct SpotCheck {
  uint32_t step = 0;
  std::string function;
  Digest digest;
  PIPEDIFF_FIELDS(step, function, digest)
};

/// Repeats as little of a traced run as its checks need.
struct Replay {
  std::vector<SpotCheck> checks;                        ///< By step.
  std::map<std::string, std::vector<PassEvent>> calls;  ///< By function. The idle ones are left out.
  PIPEDIFF_FIELDS(checks, calls)
};

/// Runs some top-level passes of a loaded variant. Answer: Paused after each slice, then Finished.
struct Run {
  uint32_t variant = 0;
  uint32_t first_step = 0;
  uint32_t end_step = 0;
  std::optional<Outputs> outputs;
  Counter counter = Counter::none;
  int64_t slice = 0;  ///< Nanoseconds to work before pausing; 0 never pauses.
  bool spans = false;
  bool verify_each = false;
  std::optional<Replay> replay;
  std::optional<uint32_t> pass_limit;  ///< Optional passes after this many are skipped.
  std::vector<bool> common_passes;     ///< By position: whether every side has that pass.
  PIPEDIFF_FIELDS(variant, first_step, end_step, outputs, counter, slice, spans, verify_each, replay, pass_limit,
                  common_passes)
};
/// What one turn covered. A landmark stands for the start of a visit to a function, and is the same on every side.
struct Stretch {
  std::vector<uint64_t> landmarks;
  uint32_t furthest_pass = 0;  ///< Of the common ones, since the last landmark.
  int64_t events = 0;          ///< Starts and ends of passes and analyses since then.
  PIPEDIFF_FIELDS(landmarks, furthest_pass, events)
};
struct Paused {
  int64_t spent = 0;
  Stretch stretch;
  PIPEDIFF_FIELDS(spent, stretch)
};
struct Resume {
  int64_t slice = 0;
  PIPEDIFF_FIELDS(slice)
};
struct Finished {
  Costs costs;
  PassList codegen_passes;  ///< Their positions follow those of the pipeline.
  Observation observation;
  Artifacts artifacts;
  bool spot_checks_hold = false;
  Bisection bisection;
  PIPEDIFF_FIELDS(costs, codegen_passes, observation, artifacts, spot_checks_hold, bisection)
};

/// The verifier rejected the IR. `pass` is known only where it ran after each pass.
struct Broken {
  std::string pass, position, function, message;
  PIPEDIFF_FIELDS(pass, position, function, message)
};

/// Asks for the canonical text of functions and globals as they are now. Answer: Listings.
struct List {
  std::vector<std::string> names;
  PIPEDIFF_FIELDS(names)
};

/// Asks a traced process for the history of every function. Answer: Histories.
using Recall = std::monostate;

/// Asks a traced process for an earlier state of a function. Answer: Snapshot.
struct SnapshotKey {
  std::string function;
  uint32_t state = 0;
  std::optional<uint32_t> clock;  ///< The pass whose remarks are wanted.
  PIPEDIFF_FIELDS(function, state, clock)
};
struct Snapshot {
  std::string listing;
  std::vector<std::string> remarks;
  PIPEDIFF_FIELDS(listing, remarks)
};

/// Links pre-link bitcode, up to the point where optimisation would start. Answer: Linked.
struct Link {
  std::vector<ModuleInput> modules;
  std::vector<std::vector<std::string>> resolutions;
  Lto lto = Lto::thin;
  uint32_t level = 2;
  PIPEDIFF_FIELDS(modules, resolutions, lto, level)
};
struct Linked {
  std::vector<ModuleInput> units;
  std::vector<Import> imports;
  int64_t nanoseconds = 0;
  std::string stand_in;  ///< Bitcode that names the modules' symbols and has none of their code; see run/linker.h.
  PIPEDIFF_FIELDS(units, imports, nanoseconds, stand_in)
};

/// Restates the instrumentation profile that has been applied as a sample profile. Answer: Listings, by function.
struct DeriveSamples {
  std::string profile;
  PIPEDIFF_FIELDS(profile)
};

/// Writes the bitcode in an object, an archive or a program to the files 0, 1, … of a folder. Answer: Extracted.
struct Extract {
  std::string file, folder;
  PIPEDIFF_FIELDS(file, folder)
};
struct Extracted {
  std::vector<std::string> members;  ///< For each file, its archive member or its source, if one is needed.
  int64_t objects_without_bitcode = 0;
  PIPEDIFF_FIELDS(members, objects_without_bitcode)
};

/// The answer to any request that cannot be met.
struct Refusal {
  bool input_at_fault = false;  ///< Else the variant is.
  std::string message;
  PIPEDIFF_FIELDS(input_at_fault, message)
};

using Request =
    std::variant<Fork, Configure, Load, Run, Resume, List, Recall, SnapshotKey, Link, DeriveSamples, Extract>;
using Reply = std::variant<Refusal, Forked, Configured, Loaded, Paused, Finished, Broken, Listings, Histories, Snapshot,
                           Linked, Extracted>;

}  // namespace pipediff
