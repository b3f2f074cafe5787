#include "run/stock_commands.h"

#include <algorithm>

#include "run/race.h"

namespace pipediff {
namespace {

constexpr Limits limits{60, int64_t{8} << 30};

std::string pipeline_text(Lane& lane, const Variant& variant, const ModuleInput& input) {
  if (variant.edits.empty()) return variant.pipeline;
  return lane.server(variant)
      .process->fork()
      ->call<Loaded>(Load{.input = input, .variants = {variant}, .print_pipelines = true})
      .pipelines[0]
      .text;
}

std::string tool_name(const Variant& variant, const std::string& name) {
  return variant.llvm.empty() ? name : find_toolchain(variant.llvm).tool(name).string();
}

bool chooses_relocation_model(const Variant& variant) {
  return std::ranges::any_of(variant.flags,
                             [](const std::string& flag) { return flag.starts_with("-relocation-model"); });
}

CommandChain stock_chain(Lane& lane, const Variant& variant, const ModuleInput& input, bool machine_code) {
  const std::string passes = pipeline_text(lane, variant, input);
  std::vector<std::string> opt{tool_name(variant, "opt"), "%s"};
  for (const std::string& plugin : variant.plugins) opt.push_back("-load-pass-plugin=" + fs::absolute(plugin).string());
  if (!passes.empty()) opt.push_back("-passes=" + passes);
  if (variant.probes && variant.edits.empty()) opt.emplace_back("-pseudo-probe-for-profiling");
  if (variant.strip_debug) opt.emplace_back("-strip-debug");
  static constexpr std::array pgo_kinds{"", "instr-gen", "instr-use", "sample-use"};
  if (variant.pgo != Pgo::none)
    opt.push_back(fmt::format("-pgo-kind=pgo-{}-pipeline", pgo_kinds.at(static_cast<size_t>(variant.pgo))));
  if (!variant.profile.empty()) opt.push_back("-profile-file=" + fs::absolute(variant.profile).string());
  opt.insert(opt.end(), variant.flags.begin(), variant.flags.end());
  if (!machine_code) {
    opt.emplace_back("-S");
    return {opt};
  }
  const std::string level = optimisation_level(variant);
  std::vector<std::string> llc{tool_name(variant, "llc"), level == "Os" || level == "Oz" ? "-O2" : "-" + level};
  if (!chooses_relocation_model(variant) && input.bytes.find("!\"PIC Level\"") != std::string::npos)
    llc.emplace_back("-relocation-model=pic");
  llc.insert(llc.end(), variant.flags.begin(), variant.flags.end());
  return {opt, llc};
}

std::optional<std::string> output_of(const Toolchain& toolchain, CommandChain chain, const fs::path& file) {
  std::string output;
  for (std::vector<std::string>& arguments : chain) {
    arguments[0] = toolchain.tool(fs::path(arguments[0]).filename());
    std::erase(arguments, "%s");
    arguments.insert(arguments.end(), {file, "-o", "-"});
    Completed completed = run_command({arguments}, limits);
    if (!completed.succeeded()) return std::nullopt;
    write_file(file, output = std::move(completed.output), Durability::disposable);
  }
  return output;
}

}  // namespace

Demonstration demonstrate(Lane& lane, const Variant& variant, const std::string& module, bool machine_code,
                          bool fails) {
  Demonstration our_own{{{"pipediff", "emit", variant.text, "%s"}}};
  if (machine_code) our_own.commands[0].emplace_back("--codegen");
  if (variant.lto != Lto::none) return our_own;

  const ScratchFolder scratch;
  const auto input = std::make_shared<const ModuleInput>(ModuleInput{scratch.path() / "reduced.ll", module});
  Demonstration demonstration{stock_chain(lane, variant, *input, machine_code)};
  if (fails) return demonstration;

  const Outputs outputs{.ir_text = !machine_code, .code = machine_code ? CodeFormat::assembly : CodeFormat::none};
  const Artifacts ours = race(lane, {{&variant, input}}, {.outputs = outputs, .limits = limits})[0].result.artifacts;
  demonstration.output = machine_code ? ours.machine_code : ours.ir_text;
  write_file(input->name, module, Durability::disposable);
  if (output_of(find_toolchain(variant.llvm), demonstration.commands, input->name) == demonstration.output)
    return demonstration;
  demonstration.commands = our_own.commands;
  return demonstration;
}

Variant as_in_program(Lane& lane, const Variant& variant, const ModuleInput& input) {
  const Loaded loaded = lane.server(variant).process->fork()->call<Loaded>(Load{input, {variant}});
  return loaded.position_independent && !chooses_relocation_model(variant)
             ? parse_variant("+-relocation-model=pic", &variant)
             : variant;
}

}  // namespace pipediff
