#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "cli/console.h"
#include "cli/corpus_text.h"
#include "cli/run_options.h"
#include "curate/csmith.h"
#include "curate/selection.h"
#include "report/text.h"
#include "run/manifest.h"

namespace pipediff {
namespace {

constexpr std::string_view selection_heading = "# Chosen by `pipediff corpus`.";

class CorpusCommand : public Subcommand {
 public:
  std::vector<Argument> arguments() override {
    std::vector<Argument> arguments{
        {"ACTION", "add|list|check|dedupe|subset",
         "add SOURCEs to a corpus; list or check its modules; dedupe: write a manifest without duplicates; subset: one "
         "of a few modules that cover the same passes",
         store_in(action_), true},
        {"INPUT", "",
         "As for ab. For add: the corpus's folder, then each SOURCE: a compile_commands.json, a Cargo.toml, an object, "
         "an archive, IR, a C, C++ or Rust file, or a folder",
         append_to(inputs_), true, true},
        only_for({"add"}, {"--name", "NAME", "the subfolder that gets the modules (after the first source)",
                           store_in(plan_.name)}),
        only_for({"add"}, {"--replace", "", "replace that subfolder, if add made it", switch_on(plan_.replace)}),
        only_for({"add"}, {"--freeze", "", "store the IR of sources, so that the project is no longer needed",
                           switch_on(plan_.freeze)}),
        only_for({"add"},
                 {"--flag", "FLAG", "for clang or rustc; may be repeated", append_to(plan_.flags), false, true}),
        only_for({"add"}, {"--csmith", "SEEDS", "Csmith's programs for these seeds, such as 1-100",
                           [this](const std::string& seeds) { plan_.csmith_seeds = parse_seeds(seeds); }}),
        only_for({"add"}, {"--csmith-option", "WORD", "for Csmith; may be repeated", append_to(plan_.csmith_options),
                           false, true}),
        only_for({"list"}, {"--sizes", "", "also give functions, instructions and warnings", switch_on(sizes_)}),
        only_for({"dedupe", "subset"}, {"-o,--output", "FILE", "the manifest to write", store_in(output_)}),
        only_for({"subset"}, {"--variant", "VARIANT", "whose passes to cover (O2)", store_in(variant_)}),
        only_for({"add", "list", "check", "dedupe"},
                 {"--llvm", "LLVM", "the release or folder of the LLVM that reads the modules", store_in(llvm_)})};
    std::vector<Argument> codegen;
    settings_.declare(codegen, {"codegen"});
    codegen[0].help = "cover the code generator's passes too";
    arguments.push_back(only_for({"subset"}, codegen[0]));
    settings_.declare(arguments, {"timeout", "memory", "jobs", "no-cache"});
    return arguments;
  }

  int run() override {
    const std::map<std::string, int (CorpusCommand::*)()> actions{{"add", &CorpusCommand::add},
                                                                  {"list", &CorpusCommand::list},
                                                                  {"check", &CorpusCommand::check},
                                                                  {"dedupe", &CorpusCommand::dedupe},
                                                                  {"subset", &CorpusCommand::subset}};
    std::vector<std::string> names;
    names.reserve(actions.size());
    for (const auto& [name, action] : actions) names.push_back(name);
    if (!actions.contains(action_)) throw Error("{}", unknown_name("action", action_, names));
    for (const auto& [option, allowed] : given_)
      if (!allowed.contains(action_)) throw Error("{} is for `corpus {}`; leave it out", option, *allowed.begin());
    return (this->*actions.at(action_))();
  }

 private:
  Argument only_for(const std::set<std::string>& actions, Argument argument) {
    argument.help = fmt::format("{}: {}", fmt::join(actions, ", "), argument.help);
    argument.take = [this, actions, names = argument.names, take = argument.take](const std::string& value) {
      given_[names] = actions;
      take(value);
    };
    return argument;
  }

  Variant reader() const {
    return llvm_.empty() ? parse_variant("none") : parse_variant(fmt::format("none \"llvm={}\"", llvm_));
  }

  std::vector<Survey> survey(const std::vector<CorpusEntry>& entries, const Variant& variant) const {
    ProgressBar bar;
    return Surveyor(variant, settings_.settings().run,
                    [&](std::string_view stage, double done) { bar.show(stage, done); })
        .survey(entries);
  }

  int add() {
    plan_.corpus = inputs_[0];
    plan_.sources = {inputs_.begin() + 1, inputs_.end()};
    plan_.reader = reader();
    plan_.settings = settings_.settings().run;
    if (plan_.sources.empty() && plan_.csmith_seeds.empty())
      throw Error(
          "there is nothing to add; call it as `corpus add CORPUS SOURCE...` or `corpus add CORPUS --csmith SEEDS`");
    const Addition addition = [&] {
      ProgressBar bar;
      return add_to_corpus(plan_, [&](std::string_view stage, double done) { bar.show(stage, done); });
    }();
    print(omissions_text(addition, screen_));
    if (addition.entries.empty())
      throw Error("nothing was added, since no source has a module that can be used; {}",
                  addition.failures.empty()
                      ? "name a project's compile_commands.json or Cargo.toml, or a folder with objects, IR or sources"
                      : "see the reasons above");
    print(warnings_text(addition.entries, addition.surveys, screen_));
    print(fmt::format("Added {}: {}.\n", printable(addition.folder.string()), size_text(addition.surveys)));
    if (const fs::path manifest = plan_.corpus / folder_manifest; fs::exists(manifest))
      print(fmt::format("The corpus is what {} lists; see that its 'include' names \"{}\".\n",
                        printable(manifest.string()), printable(addition.folder.filename().string())));
    return 0;
  }

  int list() {
    const std::vector<CorpusEntry> entries = collect_corpus(inputs_);
    print(listing_text(entries, sizes_ ? survey(entries, reader()) : std::vector<Survey>()));
    return 0;
  }

  int check() {
    const std::vector<CorpusEntry> entries = collect_corpus(inputs_);
    const std::vector<Survey> surveys = survey(entries, reader());
    const std::string problems = problems_text(entries, surveys, screen_);
    const std::string warnings = warnings_text(entries, surveys, screen_);
    print(problems + warnings);
    const auto is_unreadable = [](const Survey& one) { return !one.problem.empty(); };
    const auto is_empty = [](const Survey& one) { return one.problem.empty() && one.facts.functions == 0; };
    print(fmt::format("{}; {} unreadable, {} without a function, {}.\n", size_text(surveys),
                      grouped(std::ranges::count_if(surveys, is_unreadable)),
                      grouped(std::ranges::count_if(surveys, is_empty)),
                      counted(std::ssize(duplicates_among(surveys)), "duplicate")));
    return !problems.empty() ? 2 : !warnings.empty() ? 1 : 0;
  }

  int dedupe() {
    check_output();
    const std::vector<CorpusEntry> entries = collect_corpus(inputs_);
    const std::vector<Survey> surveys = survey(entries, reader());
    const std::map<size_t, size_t> duplicates = duplicates_among(surveys);
    std::string text = problems_text(entries, surveys, screen_);
    for (const auto& [copy, first] : duplicates)
      text += fmt::format("{} is the same as {}\n", printable(entries[copy].name), printable(entries[first].name));
    print(text);
    // Only a known duplicate goes, so a module that cannot be read now stays.
    std::vector<size_t> kept;
    for (size_t i = 0; i < entries.size(); ++i)
      if (!duplicates.contains(i)) kept.push_back(i);
    write_selection(entries, surveys, kept);
    return 0;
  }

  int subset() {
    check_output();
    const std::vector<CorpusEntry> entries = collect_corpus(inputs_);
    const std::vector<Survey> surveys = survey(entries, parse_variant(variant_));
    print(problems_text(entries, surveys, screen_) + warnings_text(entries, surveys, screen_));
    const std::vector<size_t> chosen = covering_subset(surveys);
    if (chosen.empty())
      throw Error("no pass of '{}' changes any module; choose other inputs or another --variant", variant_);
    std::set<uint32_t> passes;
    for (const size_t i : chosen) passes.insert(surveys[i].passes.begin(), surveys[i].passes.end());
    write_selection(entries, surveys, chosen);
    print(fmt::format("Passes that change the corpus, and so the subset: {}.\n", passes.size()));
    return 0;
  }

  void check_output() const {
    if (extension_of(output_) != ".toml")
      throw Error("`corpus {}` writes a manifest; name it with -o FILE.toml", action_);
    if (fs::exists(output_) && !read_file(output_).starts_with(selection_heading))
      throw Error("'{}' is there already, and `corpus {}` did not write it; give -o another name", output_, action_);
    check_writable(output_);
  }

  void write_selection(const std::vector<CorpusEntry>& entries, const std::vector<Survey>& surveys,
                       const std::vector<size_t>& chosen) const {
    std::vector<CorpusEntry> kept;
    std::vector<Survey> their_surveys;
    for (const size_t i : chosen) {
      if (!fits_manifest(entries[i]))
        throw Error("the path of '{}' is not UTF-8, which a manifest needs; rename it", entries[i].name);
      kept.push_back(entries[i]);
      their_surveys.push_back(surveys[i]);
    }
    write_file(output_,
               fmt::format("{}\n{}", selection_heading, manifest_text(kept, fs::absolute(output_).parent_path())));
    print(fmt::format("Wrote {}: {}, out of {}.\n", printable(output_), size_text(their_surveys), size_text(surveys)));
  }

  std::string action_, output_, llvm_, variant_ = "O2";
  std::vector<std::string> inputs_;
  bool sizes_ = false;
  AdditionPlan plan_;
  SettingOptions settings_;
  std::map<std::string, std::set<std::string>> given_;  ///< Options, with the actions that take them.
  Screen screen_ = output_screen();
};

}  // namespace

Subcommand& corpus_command() {
  static CorpusCommand command;
  return command;
}

}  // namespace pipediff
