// What a worker saw on one side: the pipeline, its output, its cost and how each function changed on the way.
#pragma once

#include <cstdint>
#include <map>

#include "model/input_facts.h"
#include "model/program.h"
#include "model/variant.h"

namespace pipediff {

/// One pass of a built pipeline, in the order of a walk over its tree. Its index there is its position.
struct PassEntry {
  std::string name;  ///< "licm"
  std::string text;  ///< "licm<allowspeculation>"
  Phase phase = Phase::optimise;
  uint32_t depth = 0;
  uint32_t occurrence = 1;  ///< Among the passes of this name, as an anchor counts them.
  bool container = false;
  bool implicit = false;  ///< Run by its container on its own accord, like the LCSSA of a loop adaptor.
  PIPEDIFF_FIELDS(name, text, phase, depth, occurrence, container, implicit)
};
using PassList = std::vector<PassEntry>;

/// "licm@2" or "post-link/licm@2": the anchor that selects this pass.
std::string position_label(const PassEntry& pass);

/// The kinds of detail that a comparison leaves out.
struct Ignored {
  bool flags = false;
  bool attributes = false;
  bool metadata = false;
  PIPEDIFF_FIELDS(flags, attributes, metadata)

  bool operator==(const Ignored&) const = default;
};

/// A canonical hash. Where `code` agrees, the other parts tell which kind of detail differs.
struct Digest {
  uint64_t code = 0;
  uint64_t flags = 0;
  uint64_t attributes = 0;
  uint64_t metadata = 0;
  PIPEDIFF_FIELDS(code, flags, attributes, metadata)

  bool operator==(const Digest&) const = default;
};

struct IrFunction {
  Digest digest;
  int64_t instructions = 0;
  int64_t vector_instructions = 0;
  int64_t vector_loops = 0;
  int64_t scalar_loops = 0;
  double weighted_cost = 0;
  PIPEDIFF_FIELDS(digest, instructions, vector_instructions, vector_loops, scalar_loops, weighted_cost)
};

/// A variable, an alias, a declaration, or the module's own properties.
struct IrGlobal {
  std::string name;
  Digest digest;
  PIPEDIFF_FIELDS(name, digest)
};

struct IrObservation {
  std::map<std::string, IrFunction> functions;
  std::map<std::string, IrGlobal> globals;  ///< By name; an anonymous constant by its content.
  std::map<std::string, int64_t> opcodes;
  std::vector<Promotion> promotions;
  std::vector<Promotion> unweighted_promotions;  ///< Whose direct call has no !prof, under a sample profile.
  PIPEDIFF_FIELDS(functions, globals, opcodes, promotions, unweighted_promotions)
};

struct MachineFunction {
  uint64_t digest = 0;
  int64_t instructions = 0;
  int64_t stack_bytes = 0;
  int64_t spills = 0;
  std::optional<int64_t> text_bytes;  ///< Absent where the target has no assembler.
  PIPEDIFF_FIELDS(digest, instructions, stack_bytes, spills, text_bytes)
};

struct MachineObservation {
  std::map<std::string, MachineFunction> functions;
  std::optional<int64_t> text_bytes;
  PIPEDIFF_FIELDS(functions, text_bytes)
};

struct ProgramObservation {
  std::optional<int64_t> text_bytes;
  std::vector<Import> imports;  ///< Sorted.
  PIPEDIFF_FIELDS(text_bytes, imports)
};

void add_profile_use(std::optional<ProfileUse>& total, const ProfileUse& part);

struct Observation {
  IrObservation ir;
  std::optional<MachineObservation> machine;
  std::optional<ProfileUse> profile;
  std::optional<ProgramObservation> program;
  InputFacts input;
  PIPEDIFF_FIELDS(ir, machine, profile, program, input)
};

using Listings = std::map<std::string, std::string>;  ///< Canonical text, by function or global.

/// A module's output IR. A program has one of these for each module, or with full LTO, one in all.
struct UnitCode {
  std::string name;
  std::vector<std::string> ambiguous;  ///< Its local symbols whose names other modules use too; sorted.
  std::string bitcode;
  PIPEDIFF_FIELDS(name, ambiguous, bitcode)
};

/// The bulky outputs. Each is filled only on request.
struct Artifacts {
  std::vector<UnitCode> units;
  std::string ir_text;
  std::string machine_code;  ///< Assembly or an object file, as the user is to get it.
  std::string object;        ///< For the linker: an object file, or bitcode before LTO. For a program, the executable.
  Listings assembly;
  PIPEDIFF_FIELDS(units, ir_text, machine_code, object, assembly)
};

/// How far a run with a limit on its optional passes came.
struct Bisection {
  struct Place {
    std::string pass, position, function;
    PIPEDIFF_FIELDS(pass, position, function)
  };
  uint32_t passes_run = 0;
  Place last;
  PIPEDIFF_FIELDS(passes_run, last)
};

/// Exclusive cost, in nanoseconds or executed instructions.
struct PassCost {
  uint32_t position = 0;
  std::string analysis;  ///< Empty for the pass's own work; else an analysis that it asked for.
  int64_t amount = 0;
  PIPEDIFF_FIELDS(position, analysis, amount)
};

struct Span {
  std::string name;
  std::string function;
  int64_t start = 0;
  int64_t length = 0;
  PIPEDIFF_FIELDS(name, function, start, length)
};

struct Costs {
  int64_t total = 0;
  int64_t peak_bytes = 0;
  std::vector<PassCost> passes;
  std::map<std::string, int64_t> functions;
  std::vector<Span> spans;
  PIPEDIFF_FIELDS(total, peak_bytes, passes, functions, spans)
};

/// Adds work that came after `costs`, whose positions count from `first_position`.
void append_costs(Costs& costs, const Costs& later, uint32_t first_position = 0);

/// A function between two passes. The default is a function that is not defined.
struct FunctionState {
  Digest digest;
  Digest signature;  ///< What callers see: the type and the attributes.
  std::vector<std::string> references;
  PIPEDIFF_FIELDS(digest, signature, references)
};

struct PassEvent {
  uint32_t position = 0;
  uint32_t clock = 0;  ///< Counts the passes that have run on this side, on any function.
  uint32_t state = 0;  ///< After the pass.
  bool idle = false;   ///< It neither touched the function nor said that it had.
  PIPEDIFF_FIELDS(position, clock, state, idle)
};

/// Every pass that ran on one function. `states[0]` is the input.
struct FunctionHistory {
  std::vector<FunctionState> states;
  std::vector<PassEvent> events;
  PIPEDIFF_FIELDS(states, events)
};
using Histories = std::map<std::string, FunctionHistory>;

}  // namespace pipediff
