#include "curate/addition.h"

#include <fcntl.h>

#include <algorithm>

#include "curate/csmith.h"
#include "curate/gatherer.h"
#include "curate/refused_flags.h"
#include "curate/selection.h"
#include "run/manifest.h"

namespace pipediff {
namespace {

constexpr std::string_view heading = "# Written by `pipediff corpus add`.";

/// "zlib" for zlib/build/compile_commands.json, and "libz" for libz.a.
std::string default_name(const AdditionPlan& plan) {
  if (plan.sources.empty()) return "csmith";
  fs::path source = fs::weakly_canonical(fs::absolute(plan.sources[0]));
  if (extension_of(source) == ".json" || source.filename() == "Cargo.toml") source = source.parent_path();
  if (!fs::is_directory(source)) return source.stem();
  return (source.filename().string().starts_with("build") ? source.parent_path() : source).filename();
}

void check_place(const AdditionPlan& plan, const std::string& name) {
  if (name.empty() || name.starts_with('.') || name.find('/') != std::string::npos)
    throw Error("'{}' cannot be the name of a part; give --name one without a slash or a leading dot", name);
  const fs::path folder = plan.corpus / name;
  if (!fs::exists(folder)) return;
  const fs::path manifest = folder / folder_manifest;
  if (!fs::exists(manifest) || !read_file(manifest).starts_with(heading))
    throw Error("'{}' is there already, and `corpus add` did not make it; choose another --name", folder.string());
  for (const std::string& source : plan.sources)
    if (*fs::proximate(source, folder).begin() != "..")
      throw Error("'{}' is in the part that would be replaced; choose another --name", source);
  if (!plan.replace) throw Error("'{}' is there already; choose another --name, or --replace it", folder.string());
}

/// Moves the entries that are worth having into `addition`, and notes why the others are not.
void sift(std::vector<CorpusEntry> entries, std::vector<Survey> surveys, Addition& addition) {
  for (size_t i = 0; i < entries.size(); ++i)
    if (surveys[i].problem.empty() && !fits_manifest(entries[i]))
      surveys[i].problem = "its path or one of its flags is not UTF-8, which a manifest needs; rename it";
  const std::map<size_t, size_t> duplicates = duplicates_among(surveys);
  for (const auto& [copy, first] : duplicates)
    addition.duplicates.push_back({entries[copy].name, "it is the same as " + entries[first].name});
  for (size_t i = 0; i < entries.size(); ++i) {
    if (!surveys[i].problem.empty()) {
      addition.failures.push_back({entries[i].name, surveys[i].problem});
    } else if (!duplicates.contains(i)) {
      addition.entries.push_back(std::move(entries[i]));
      addition.surveys.push_back(std::move(surveys[i]));
    }
  }
}

void remove_unlisted_files(const fs::path& folder, const std::vector<CorpusEntry>& entries) {
  std::set<fs::path> files(fs::recursive_directory_iterator(folder), {});
  for (const CorpusEntry& entry : entries) files.erase(entry.files[0].path);
  for (const fs::path& file : files)
    if (!fs::is_directory(file)) fs::remove(file);
}

void write_part(const Addition& addition, const fs::path& folder) {
  remove_unlisted_files(folder, addition.entries);
  std::string omissions;
  for (const std::vector<Omission>* list : {&addition.failures, &addition.duplicates})
    for (const auto& [name, reason] : *list) omissions += fmt::format("{}: {}\n", name, reason);
  if (!omissions.empty()) write_file(folder / omissions_file, omissions);
  write_file(folder / folder_manifest, fmt::format("{}\n{}", heading, manifest_text(addition.entries, folder)));
  if (const Descriptor disk(open(folder.c_str(), O_RDONLY | O_CLOEXEC)); syncfs(disk.get()) != 0)
    throw Error("cannot write '{}': {}; make room there", folder.string(), system_message());
}

}  // namespace

Addition add_to_corpus(const AdditionPlan& plan, const Progress& progress) {
  const std::string name = plan.name.empty() ? default_name(plan) : plan.name;
  if (fs::exists(plan.corpus) && !fs::is_directory(plan.corpus))
    throw Error("'{}' is not a folder; name the corpus first, and then what to add to it", plan.corpus.string());
  check_place(plan, name);
  check_writable(plan.corpus / folder_manifest);
  // Hidden from runs that read the corpus meanwhile.
  const fs::path aside = fs::canonical(plan.corpus) / fmt::format(".adding-{}", getpid());
  const Undo removal([&] {
    std::error_code ignored;
    fs::remove_all(aside, ignored);
  });
  const fs::path folder = aside / "new";
  fs::create_directories(folder);

  progress("gathering", 0);
  Gatherer gatherer(folder, plan.corpus, plan.reader, plan.flags);
  if (!plan.csmith_seeds.empty())
    gatherer.add(generate_programs(plan.csmith_seeds, plan.csmith_options, folder, plan.settings.jobs));
  for (const std::string& source : plan.sources) gatherer.add(source);
  std::vector<CorpusEntry>& entries = gatherer.finds.entries;

  Addition addition{.folder = plan.corpus / name, .failures = std::move(gatherer.finds.omissions)};
  if (std::ranges::any_of(entries, [](const CorpusEntry& entry) { return !entry.files[0].language.empty(); }))
    addition.refused_flags =
        drop_refused_flags(entries, find_toolchain(plan.reader.llvm).tool("clang"), plan.settings.jobs);
  const Surveyor surveyor(plan.reader, plan.settings, progress);
  std::vector<Survey> surveys = surveyor.survey(entries);
  sift(std::move(entries), std::move(surveys), addition);
  if (addition.entries.empty()) return addition;

  for (CorpusEntry& entry : addition.entries) {
    if (plan.freeze && !entry.files[0].language.empty()) {
      write_file(aside / "frozen", surveyor.ir_of(entry.files[0]), Durability::disposable);
      entry = gatherer.take_in(aside / "frozen", entry.name + ".bc");
    }
    entry.name = name + "/" + entry.name;
  }
  write_part(addition, folder);
  const auto whole = defer_interrupts();
  check_place(plan, name);
  if (fs::exists(addition.folder)) fs::rename(addition.folder, aside / "old");
  fs::rename(folder, addition.folder);
  return addition;
}

}  // namespace pipediff
