#include "run/identity.h"

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/tokenizer.hpp>

namespace pipediff {
namespace {

bool is_file(const fs::path& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

/// Any flag or pass parameter may name a file that LLVM reads.
std::vector<fs::path> named_files(const Variant& variant) {
  std::vector<std::string> words = variant.flags;
  words.insert(words.end(), {variant.pipeline, "=" + variant.profile});
  std::ranges::transform(variant.edits, std::back_inserter(words), &Edit::inserted);
  std::vector<fs::path> files;
  for (const std::string& word : words) {
    files.emplace_back(word.substr(word.find('=') + 1));
    std::ranges::copy(boost::tokenizer(word, boost::char_separator<char>("=,;:<>()")), std::back_inserter(files));
  }
  std::erase_if(files, std::not_fn(is_file));
  return files;
}

std::string native_cpu(Lane& lane, const Variant& variant) {
  return std::ranges::count(variant.flags, "-mcpu=native") != 0 ? lane.server(variant).llvm.host_cpu : "";
}

}  // namespace

void add_arguments(CacheKey& key, const Program& program, const std::vector<std::string>& arguments,
                   const Identify& identify) {
  for (const std::string& word : arguments) {
    const fs::path file = program.folder / boost::replace_all_copy(word, "{folder}", ".");
    key.add(word).add(is_file(file) ? identify(file) : "");
  }
  key.add("");
}

CacheKey variant_key(Lane& lane, const Variant& variant, const Identify& identify) {
  CacheKey key("variant");
  key.add(variant.text).add(identify(own_program())).add(identify(find_toolchain(variant.llvm).worker));
  for (const std::string& library : lane.server(variant).llvm.loaded_files) key.add(identify(library));
  for (const fs::path& file : named_files(variant)) key.add(identify(file));
  return key.add(native_cpu(lane, variant));
}

std::string compiler_digest(Lane& lane, const Pair<Variant>& variants, const Cache& cache) {
  CacheKey key("compiler");
  for (const Variant* variant : {&variants.baseline, &variants.candidate}) {
    std::vector<std::string> libraries = lane.server(*variant).llvm.loaded_files;
    std::erase_if(libraries, [](const fs::path& file) { return !file.filename().string().starts_with("libLLVM"); });
    if (libraries.empty()) libraries.push_back(find_toolchain(variant->llvm).worker);  // LLVM is linked into it.
    for (const std::string& file : libraries) key.add(cache.file_digest(file));
    for (const std::string& file : variant->plugins) key.add(cache.file_digest(file));
    for (const fs::path& file : named_files(*variant)) key.add(cache.file_digest(file));
    key.add(native_cpu(lane, *variant));
  }
  return key.digest();
}

std::string corpus_digest(const std::vector<CorpusEntry>& entries, const Cache& cache) {
  std::string digest;
  for (const CorpusEntry& entry : entries) {
    CacheKey key(digest);
    key.add(entry.name);
    for (const SourceFile& file : entry.files) {
      // A pipe can be read only once.
      std::error_code missing;
      key.add(fs::is_other(file.path, missing) ? file_stamp(file.path) : cache.file_digest(file.path));
      for (const std::string& flag : file.flags) key.add(flag);
    }
    if (const auto& program = entry.program)
      for (const auto* words : {&program->link_flags, &program->train_arguments, &program->test_arguments})
        add_arguments(key, *program, *words, [&](const fs::path& file) { return cache.file_digest(file); });
    digest = key.digest();
  }
  return digest;
}

}  // namespace pipediff
