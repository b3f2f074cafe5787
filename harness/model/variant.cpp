#include "model/variant.h"

#include <algorithm>
#include <array>
#include <boost/tokenizer.hpp>
#include <charconv>

#include "model/error.h"
#include "model/variant_starts.h"

namespace pipediff {
namespace {

constexpr std::array<std::string_view, 6> levels{"O0", "O1", "O2", "O3", "Os", "Oz"};
constexpr size_t max_length = 1 << 20;
constexpr int max_nesting = 100;

template <NamedEnum Enum>
Enum one_of(std::string_view modifier, std::string_view value,
            std::initializer_list<std::pair<const char*, Enum>> choices) {
  std::vector<std::string> names;
  for (const auto& [name, choice] : choices) {
    if (value == name) return choice;
    names.emplace_back(name);
  }
  throw Error("{}", unknown_name(fmt::format("value of {}", modifier), value, names));
}

Anchor parse_anchor(std::string_view text) {
  Anchor anchor;
  if (const size_t slash = text.find('/'); slash < text.find('<')) {
    anchor.phase = one_of<Phase>("an anchor's phase", text.substr(0, slash),
                                 {{"pre-link", Phase::pre_link}, {"post-link", Phase::post_link}});
    text.remove_prefix(slash + 1);
  }
  const size_t at = text.rfind('@');
  anchor.pass = text.substr(0, at);
  if (anchor.pass.empty()) throw Error("the anchor '{}' names no pass; write it like licm, licm@2 or licm@last", text);
  if (at == std::string_view::npos) return anchor;
  const std::string_view which = text.substr(at + 1);
  if (which == "last") {
    anchor.occurrence = Anchor::last;
  } else if (std::from_chars(which.begin(), which.end(), anchor.occurrence).ptr != which.end() ||
             anchor.occurrence < 1) {
    throw Error("the anchor '{}' needs a number from 1, or 'last', after the @", text);
  }
  return anchor;
}

void add_insertion(Variant& variant, EditKind kind, std::string_view value) {
  const size_t colon = value.find(':');
  if (colon == std::string_view::npos || colon + 1 == value.size())
    throw Error("'{0}={1}' lacks the passes to insert; write {0}=ANCHOR:TEXT", name_of(kind), value);
  variant.edits.push_back({kind, parse_anchor(value.substr(0, colon)), std::string(value.substr(colon + 1)),
                           fmt::format("{}={}", name_of(kind), value)});
}

void add_late_licm(Variant& variant, std::string_view value) {
  Edit edit{.spelling = fmt::format("late-licm={}", value)};
  if (const size_t slash = value.find('/'); slash != std::string_view::npos) {
    edit.anchor = parse_anchor(value);
    value.remove_prefix(slash + 1);
  }
  edit.kind = one_of<EditKind>(
      "late-licm", value,
      {{"off", EditKind::late_licm_off}, {"inner", EditKind::late_licm_inner}, {"outer", EditKind::late_licm_outer}});
  // A candidate that extends `late-licm=off` with `late-licm=inner` moves the stock pass, options and all.
  std::erase_if(variant.edits, [&](const Edit& earlier) {
    return earlier.kind >= EditKind::late_licm_off && earlier.anchor.phase == edit.anchor.phase;
  });
  variant.edits.push_back(std::move(edit));
}

void set_pgo(Variant& variant, Pgo pgo, std::string_view profile) {
  variant.pgo = pgo;
  variant.profile = profile;
}

struct Modifier {
  std::string_view name;  ///< Ends in '=' where it takes a value.
  void (*apply)(Variant&, std::string_view value);
};

using Value = std::string_view;
constexpr auto modifiers = std::to_array<Modifier>({
    {"probes", [](Variant& v, Value) { v.probes = true; }},
    {"strip-debug", [](Variant& v, Value) { v.strip_debug = true; }},
    {"late-licm=", add_late_licm},
    {"drop=",
     [](Variant& v, Value a) { v.edits.push_back({EditKind::drop, parse_anchor(a), "", fmt::format("drop={}", a)}); }},
    {"before=", [](Variant& v, Value value) { add_insertion(v, EditKind::before, value); }},
    {"after=", [](Variant& v, Value value) { add_insertion(v, EditKind::after, value); }},
    {"plugin=", [](Variant& v, Value file) { v.plugins.emplace_back(file); }},
    {"llvm=", [](Variant& v, Value llvm) { v.llvm = llvm; }},
    {"lto=",
     [](Variant& v, Value kind) {
       v.lto = one_of<Lto>("lto", kind, {{"thin", Lto::thin}, {"full", Lto::full}, {"none", Lto::none}});
     }},
    {"pgo-gen", [](Variant& v, Value) { set_pgo(v, Pgo::generate, ""); }},
    {"pgo-use=", [](Variant& v, Value file) { set_pgo(v, Pgo::use, file); }},
    {"pgo-train", [](Variant& v, Value) { set_pgo(v, Pgo::use, ""); }},
    {"sample-use=", [](Variant& v, Value file) { set_pgo(v, Pgo::sample_use, file); }},
    {"sample-train", [](Variant& v, Value) { set_pgo(v, Pgo::sample_use, ""); }},
    // Flags that belong to opt, not to the library, and that mean the same as a modifier.
    {"-pseudo-probe-for-profiling", [](Variant& v, Value) { v.probes = true; }},
    {"-strip-debug", [](Variant& v, Value) { v.strip_debug = true; }},
    {"-load-pass-plugin=", [](Variant& v, Value file) { v.plugins.emplace_back(file); }},
    {"-pgo-kind=",
     [](Variant& v, Value kind) {
       v.pgo = one_of<Pgo>("-pgo-kind", kind,
                           {{"nopgo", Pgo::none},
                            {"pgo-instr-gen-pipeline", Pgo::generate},
                            {"pgo-instr-use-pipeline", Pgo::use},
                            {"pgo-sample-use-pipeline", Pgo::sample_use}});
     }},
    {"-profile-file=", [](Variant& v, Value file) { v.profile = file; }},
});

const Modifier* find_modifier(std::string_view word) {
  const auto* found = std::ranges::find_if(modifiers, [&](const Modifier& modifier) {
    return modifier.name.ends_with('=') ? word.starts_with(modifier.name) : word == modifier.name;
  });
  return found == modifiers.end() ? nullptr : found;
}

void apply_modifier(Variant& variant, std::string_view word) {
  if (word.starts_with("--")) word.remove_prefix(1);
  if (const Modifier* modifier = find_modifier(word)) {
    if (word == modifier->name && word.ends_with('=')) throw Error("the modifier '{}' needs a value", word);
    modifier->apply(variant, word.substr(modifier->name.size()));
  } else if (word.starts_with('-')) {
    variant.flags.emplace_back(word);
  } else {
    std::vector<std::string> names;
    names.reserve(modifiers.size());
    for (const Modifier& known : modifiers) names.emplace_back(known.name);
    const size_t equals = word.find('=');
    throw Error("{}", unknown_name("modifier", word.substr(0, equals == word.npos ? equals : equals + 1), names));
  }
}

void anchor_path(std::string& word, const std::string& folder) {
  for (const std::string_view name : {"plugin=", "pgo-use=", "sample-use=", "llvm=", "-load-pass-plugin=",
                                      "--load-pass-plugin=", "-profile-file=", "--profile-file="}) {
    if (!word.starts_with(name)) continue;
    const bool is_version = name == "llvm=" && word.find_first_not_of("0123456789", name.size()) == std::string::npos;
    if (!is_version && word.size() > name.size() && word[name.size()] != '/') word.insert(name.size(), folder + '/');
  }
}

std::vector<std::string> split_words(const std::string& text) {
  std::vector<std::string> words;
  for (const std::string& word : boost::tokenizer(text, boost::escaped_list_separator<char>("", " \t\r\n", "\"")))
    if (!word.empty()) words.push_back(word);
  return words;
}

// LLVM's pipeline parser recurses once for each bracket.
void check_size(std::string_view text) {
  if (text.size() > max_length) throw Error("a variant may have at most {} characters", max_length);
  int depth = 0;
  for (const char letter : text) {
    depth += (letter == '(' ? 1 : 0) - (letter == ')' && depth > 0 ? 1 : 0);
    if (depth > max_nesting) throw Error("a pipeline may nest at most {} deep", max_nesting);
  }
  if (std::ranges::count(text, '"') % 2 != 0) throw Error("the variant '{}' has a quote that is not closed", text);
}

/// As `split_words` reads it.
std::string spelling_of(const std::string& word) {
  if (word.find('"') != std::string::npos)
    throw Error("'{}' has a quote in its path, which a variant cannot hold; rename the folder", word);
  return word.find_first_of(" \t\r\n") == std::string::npos ? word : '"' + word + '"';
}

Variant start_variant(const std::string& word) {
  if (word.starts_with('-') || find_modifier(word) != nullptr)
    throw Error("a variant starts with a pipeline, not with '{0}'; write 'O2 {0}', or '+{0}' for a candidate", word);
  Variant variant;
  const std::string pipeline = std::ranges::count(levels, word) != 0 ? "default<" + word + ">" : word;
  variant.text = spelling_of(pipeline);
  if (word != "none") variant.pipeline = pipeline;
  return variant;
}

void check_combination(const Variant& variant) {
  if (variant.probes && (variant.pgo == Pgo::generate || variant.pgo == Pgo::use))
    throw Error("'{}': instrumentation PGO turns pseudo probes off; leave out one of the two", variant.text);
  if (variant.lto != Lto::none && variant.pipeline != "default<" + optimisation_level(variant) + ">")
    throw Error("'{}': lto= chooses its own pipelines; start the variant with a level, such as O2", variant.text);
  for (const Edit& edit : variant.edits)
    if (edit.anchor.phase && variant.lto == Lto::none)
      throw Error("'{}' names a phase of LTO; add lto=thin or lto=full, or leave out the phase", edit.spelling);
}

}  // namespace

Variant parse_variant(std::string_view text, const Variant* base, const std::string& folder) {
  check_size(text);
  std::vector<std::string> words = split_words(std::string(text));
  if (words.empty()) throw Error("a variant is empty; give a pipeline, such as O2");
  Variant variant;
  if (words[0].starts_with('+')) {
    if (base == nullptr) throw Error("'{}' has no baseline to extend; start it with a pipeline, such as O2", text);
    variant = *base;
  } else {
    variant = start_variant(words[0]);
    words.erase(words.begin());
  }
  for (std::string& word : words) {
    if (word.starts_with('+')) word.erase(0, 1);
    if (word.empty()) continue;
    if (!folder.empty()) anchor_path(word, folder);
    apply_modifier(variant, word);
    variant.text += " " + spelling_of(word);
  }
  check_size(variant.text);  // With its baseline and its folder.
  // Clang turns this on with a sample profile.
  const auto sets_inference = [](const std::string& flag) { return flag.starts_with("-sample-profile-use-profi"); };
  if (variant.pgo == Pgo::sample_use && std::ranges::none_of(variant.flags, sets_inference))
    variant.flags.emplace_back("-sample-profile-use-profi");
  check_combination(variant);
  return variant;
}

std::vector<std::string> variant_starts() {
  std::vector<std::string> words(levels.begin(), levels.end());
  words.emplace_back("none");
  for (const Modifier& modifier : modifiers)
    if (!modifier.name.starts_with('-')) words.push_back(fmt::format("+{}", modifier.name));
  return words;
}

std::string optimisation_level(const Variant& variant) {
  std::string_view last_level = "O2";
  size_t last_at = 0;
  for (const std::string_view pipeline : {"default", "lto", "pre-link"}) {
    for (const std::string_view level : levels) {
      const size_t at = variant.pipeline.rfind(fmt::format("{}<{}", pipeline, level));
      if (at == std::string::npos || at < last_at) continue;
      last_at = at;
      last_level = level;
    }
  }
  return std::string(last_level);
}

}  // namespace pipediff
