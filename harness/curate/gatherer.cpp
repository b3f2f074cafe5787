#include "curate/gatherer.h"

#include <algorithm>

#include "curate/compile_commands.h"
#include "curate/rust.h"
#include "model/utf8_json.h"

namespace pipediff {
namespace {

bool is_binary(const fs::path& file) {
  constexpr auto extensions = std::to_array<std::string_view>({".o", ".obj", ".a", ".lib", ".rlib", ".so"});
  return std::ranges::count(extensions, extension_of(file)) != 0;
}

/// A member of an archive may have any name.
std::string as_file_name(const std::string& member) {
  constexpr size_t longest = 60;  // Each byte may grow to three.
  return member.size() > 3 * longest || as_in_json(member) != member ? as_in_json(member.substr(0, longest)) : member;
}

}  // namespace

Gatherer::Gatherer(fs::path folder, const fs::path& corpus, Variant reader, Words flags)
    : folder_(std::move(folder)),
      scratch_(folder_ / ".scratch"),
      reader_(std::move(reader)),
      flags_(std::move(flags)),
      visited_{fs::canonical(corpus)} {}

void Gatherer::add(const fs::path& source) {
  if (!fs::exists(source))
    throw Error("'{}' does not exist; name a compile_commands.json, a Cargo.toml, or objects, archives, IR or sources",
                source.string());
  if (!visited_.insert(fs::canonical(source)).second) return;
  if (fs::is_directory(source)) {
    for (const char* project : {"compile_commands.json", "Cargo.toml"})
      if (fs::exists(source / project)) return add(source / project);
    add_folder(source, source);
  } else if (extension_of(source) == ".json") {
    add(read_compile_commands(source));
  } else if (extension_of(source) == ".toml" && source.filename() != "Cargo.toml") {
    throw Error("'{}' is a corpus already; name it under 'include' in a manifest", source.string());
  } else {
    add_file(source, source.filename());
  }
}

void Gatherer::add(Finds found) {
  for (CorpusEntry& entry : found.entries) {
    std::ranges::copy(flags_, std::back_inserter(entry.files[0].flags));
    entry.name = unique_name(entry.name);
    finds.entries.push_back(std::move(entry));
  }
  std::ranges::move(found.omissions, std::back_inserter(finds.omissions));
}

void Gatherer::add_folder(const fs::path& folder, const fs::path& top) {
  for (const fs::path& path : std::set<fs::path>(fs::directory_iterator(folder), {})) {
    std::error_code dangling;
    const fs::path real = fs::canonical(path, dangling);
    if (dangling || path.filename().string().starts_with('.')) continue;
    const bool is_folder = fs::is_directory(path);
    if ((!is_folder && !is_module(path) && !is_binary(path)) || !visited_.insert(real).second) continue;
    is_folder ? add_folder(path, top) : add_file(path, path.lexically_relative(top));
  }
}

void Gatherer::add_file(const fs::path& file, const std::string& name) try {
  if (const std::string language = language_of(file); !language.empty())
    return add({{{.name = name, .files = {{fs::absolute(file), language, {}, fs::current_path()}}}}});
  // On the corpus's own file system, so that a rename moves a file.
  fs::create_directories(scratch_);
  const Undo removal([&] { fs::remove_all(scratch_); });
  if (is_module(file)) {
    write_file(scratch_ / "copy", read_file(file), Durability::disposable);
    finds.entries.push_back(take_in(scratch_ / "copy", name));
  } else if (extension_of(file) == ".rs" || file.filename() == "Cargo.toml") {
    for (const auto& [crate, bitcode] : compile_rust(file, flags_, scratch_))
      finds.entries.push_back(take_in(bitcode, crate + ".bc"));
  } else {
    add_embedded(file, name);
  }
} catch (const Error& error) {
  finds.omissions.push_back({file, error.what()});
}

void Gatherer::add_embedded(const fs::path& file, const std::string& name) {
  const auto extracted = lane_.server(reader_).process->fork()->call<Extracted>(Extract{file, scratch_});
  for (size_t i = 0; i < extracted.members.size(); ++i) {
    const std::string& member = extracted.members[i];
    finds.entries.push_back(
        take_in(scratch_ / std::to_string(i), (member.empty() ? name : name + "/" + as_file_name(member)) + ".bc"));
  }
  constexpr std::string_view remedy = "build with clang -O2 -Xclang -fembed-bitcode=all";
  if (extracted.members.empty()) throw Error("it has no bitcode; {}", remedy);
  if (extracted.objects_without_bitcode > 0)
    throw Error("there is no bitcode in {} of its members; {}", extracted.objects_without_bitcode, remedy);
}

CorpusEntry Gatherer::take_in(const fs::path& file, const std::string& name) {
  CorpusEntry entry{unique_name(name)};
  entry.files = {{folder_ / entry.name}};
  fs::create_directories(entry.files[0].path.parent_path());
  fs::rename(file, entry.files[0].path);
  return entry;
}

std::string Gatherer::unique_name(const fs::path& wanted) {
  const fs::path name = as_in_json(wanted);
  int& uses = uses_[name];
  if (++uses == 1) return name;
  return unique_name(name.parent_path() /
                     fmt::format("{}-{}{}", name.stem().string(), uses, name.extension().string()));
}

}  // namespace pipediff
