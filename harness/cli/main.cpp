#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <array>
#include <csignal>

#include "cli/command.h"
#include "cli/completion.h"
#include "cli/console.h"
#include "cli/man_page.h"
#include "compare/bisection.h"
#include "model/error.h"
#include "report/text.h"
#include "run/capacity.h"
#include "store/interrupt.h"

namespace pipediff {
namespace {

constexpr const char* summary =
    "Differential testing of LLVM pipelines: what changed, which pass did it, what it costs.";

constexpr auto commands = std::to_array<CommandEntry>({
    {"ab", "Compare one or more candidates with a baseline", ab_command},
    {"run", "Run a suite of comparisons", run_suite_command},
    {"merge", "Join the reports of a run's shards", merge_command},
    {"show", "Print the diff of a function", show_command},
    {"emit", "Print one variant's output, as opt -S would", emit_command},
    {"pipeline", "List a variant's passes, or two variants' side by side", pipeline_command},
    {"diff", "Print the canonical diff of two IR files", diff_command},
    {"reduce", "Shrink a difference or a failure to a small module and a lit test", reduce_command},
    {"export", "Write a JSON report in another format, or as the feed of a dashboard", export_command},
    {"corpus", "Add a project to a corpus; list, check or thin out its modules", corpus_command},
    {"baseline", "Record, show or accept the results that a suite is judged against", baseline_command},
    {"history", "Add a night to the history, or show its trends, steps and drift", history_command},
    {"doctor", "Say which LLVMs and counters there are, and measure this machine's noise", doctor_command},
});

void declare(CLI::App& parser, const Argument& argument) {
  const auto take_all = [take = argument.take](const std::vector<std::string>& values) {
    std::ranges::for_each(values, take);
  };
  if (argument.is_switch()) {
    parser.add_flag_function(
        argument.names, [take = argument.take](int64_t count) { take(count > 0 ? "true" : "false"); }, argument.help);
    return;
  }
  CLI::Option* option =
      argument.repeats ? parser.add_option_function<std::vector<std::string>>(argument.names, take_all, argument.help)
                       : parser.add_option_function<std::string>(argument.names, argument.take, argument.help);
  option->type_name(argument.value_name)->required(argument.required);
  if (!argument.is_positional()) option->allow_extra_args(false);
}

/// Says which known name the first unknown word is nearest to.
[[noreturn]] void refuse_extras(const CLI::App& parser) {
  const CLI::App& scope = parser.get_subcommands().empty() ? parser : *parser.get_subcommands().front();
  const std::string word = parser.remaining(true).front();
  std::vector<std::string> names;
  if (&scope == &parser && !word.starts_with('-')) {
    for (const CommandEntry& entry : commands) names.emplace_back(entry.name);
    throw Error("{}", unknown_name("command", word, names));
  }
  if (!word.starts_with('-')) throw Error("'{}' is one argument too many; put a variant with spaces in quotes", word);
  for (const CLI::Option* option : scope.get_options())
    for (const std::string& name : option->get_lnames()) names.push_back("--" + name);
  throw Error("{} LLVM's own flags go inside a variant", unknown_name("option", word.substr(0, word.find('=')), names));
}

int run(int argc, char** argv) {
  // The words of an unfinished call would not pass the parser.
  if (argc > 2 && argv[1] == std::string_view("--complete")) {
    for (const std::string& offer : completions(commands, {argv + 2, argv + argc})) print(offer + '\n');
    return 0;
  }
  CLI::App parser(summary, "pipediff");
  parser.set_version_flag("--version", "pipediff " PIPEDIFF_VERSION);
  bool wants_man_page = false;
  parser.add_flag("--man", wants_man_page, "Print the man page, for `man -l -`");
  parser.require_subcommand(0, 1)->allow_extras();
  for (const CommandEntry& entry : commands) {
    CLI::App& subparser = *parser.add_subcommand(entry.name, entry.help);
    for (const Argument& argument : entry.command().arguments()) declare(subparser, argument);
  }
  try {
    parser.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return parser.exit(request);
  } catch (const CLI::ParseError& error) {
    if (parser.remaining(true).empty()) throw Error("{}; --help says how to call it", error.what());
  }
  if (!parser.remaining(true).empty()) refuse_extras(parser);
  for (const CommandEntry& entry : commands)
    if (parser.got_subcommand(entry.name)) return entry.command().run();
  if (wants_man_page) {
    print(man_page(summary, commands));
    return 0;
  }
  fmt::print(stderr, "{}", parser.help());
  return 2;
}

}  // namespace
}  // namespace pipediff

int main(int argc, char** argv) try {
  // If the caller left it ignored, every child would seem to end with status 0.
  std::signal(SIGCHLD, SIG_DFL);
  pipediff::handle_interrupts();
  pipediff::raise_limit_on_open_files();
  return pipediff::run(argc, argv);
} catch (const std::exception& error) {
  const auto unless_interrupted = pipediff::defer_interrupts();
  std::fprintf(stderr, "pipediff: %s\n", pipediff::printable(error.what(), true).c_str());
  // `git bisect run` would take 2 for a bad commit.
  return std::count(argv, argv + argc, std::string_view("--bisect")) != 0 ? pipediff::bisect_abort : 2;
}
