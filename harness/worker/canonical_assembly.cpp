#include "worker/canonical_assembly.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/MC/MCAsmInfo.h>

#include <array>

namespace pipediff {
namespace {

using llvm::StringRef;

// Which section is current depends on the function before.
bool is_bookkeeping(StringRef line) {
  static constexpr std::array directives{".loc", ".file", ".pseudoprobe", ".section", ".text", ".csect", ".size"};
  return line.starts_with(".cfi_") || line.starts_with(".cv_") ||
         llvm::is_contained(directives, line.take_until(llvm::isSpace));
}

/// Passes each symbol-like word of `line`, and the text between the words, to `visit`.
template <class Visit>
void for_each_word(StringRef line, Visit visit) {
  const auto in_word = [](char letter) {
    return llvm::isAlnum(letter) || letter == '_' || letter == '.' || letter == '$';
  };
  while (!line.empty()) {
    StringRef word = in_word(line.front()) ? line.take_while(in_word) : line.take_until(in_word);
    if (word.starts_with("$.")) word = word.take_front();  // The address of a label as an x86 immediate.
    visit(word);
    line = line.drop_front(word.size());
  }
}

StringRef without_comment(StringRef line, StringRef comment) {
  const size_t start = line.contains('"') ? StringRef::npos : line.find(comment);
  return (start == 0 || (start != StringRef::npos && llvm::isSpace(line[start - 1])) ? line.take_front(start) : line)
      .trim();
}

/// Some targets print the head of the file along with the first function. Of what stands before the entry, only
/// constant pools and the alignment belong to the function's code.
void drop_preamble(std::vector<StringRef>& lines, StringRef symbol) {
  const auto entry = llvm::find_if(lines, [&](StringRef line) {
    return line == symbol.str() + ":" || (line.contains(" " + symbol.str() + "(") &&
                                          (line.contains(".func") || line.contains(".entry")) && !line.ends_with(";"));
  });
  if (entry == lines.end()) return;
  auto kept = std::find_if(lines.begin(), entry, [](StringRef line) { return line.ends_with(":"); });
  if (kept == entry)
    for (auto line = lines.begin(); line != entry; ++line)
      if (line->starts_with(".p2align")) kept = line;
  lines.erase(lines.begin(), kept);
}

}  // namespace

CanonicalAssembly canonical_assembly(StringRef assembly, StringRef symbol, const llvm::MCAsmInfo& syntax,
                                     const llvm::StringMap<std::string>& renamed) {
  // All of these are numbered through the whole module.
  const std::array<StringRef, 5> prefixes{syntax.getPrivateLabelPrefix(), syntax.getPrivateGlobalPrefix(),
                                          "GCC_except_table", "__local_depot", "lCPI"};
  const auto is_local = [&](StringRef word) {
    return llvm::any_of(prefixes, [&](StringRef prefix) { return !prefix.empty() && word.starts_with(prefix); }) &&
           !renamed.contains(word.rtrim(':'));
  };
  const auto is_local_label = [&](StringRef line) { return line.ends_with(":") && is_local(line); };

  std::vector<StringRef> lines;
  for (StringRef line : llvm::split(assembly, '\n')) {
    line = without_comment(line.trim(), syntax.getCommentString());
    if (line.empty() || is_bookkeeping(line)) continue;
    if (line.starts_with(".p2align")) line.consume_back(", 0x90");  // LLVM 19 spells out the padding.
    lines.push_back(line);
  }
  drop_preamble(lines, symbol);

  // First assignments, then labels, since an unused assignment may be a label's only use.
  for (const StringRef definition : {" = ", ":"}) {
    const auto defined_by = [&](StringRef line) {
      return is_local(line) && line.contains(definition) ? line.split(definition).first : "";
    };
    llvm::StringSet<> used;
    for (const StringRef line : lines)
      for_each_word(line.drop_front(defined_by(line).size()), [&](StringRef word) {
        if (is_local(word)) used.insert(word);
      });
    std::erase_if(lines, [&](StringRef line) { return !defined_by(line).empty() && !used.contains(defined_by(line)); });
  }

  // Labels of one address share a name.
  llvm::StringMap<std::string> labels;
  int addresses = 0;
  bool follows_label = false;
  std::erase_if(lines, [&](StringRef line) {
    const bool repeats = std::exchange(follows_label, is_local_label(line)) && follows_label;
    if (follows_label) labels[line.drop_back()] = ".L" + std::to_string(repeats ? addresses - 1 : addresses++);
    return repeats;
  });

  CanonicalAssembly result;
  for (const StringRef line : lines) {
    const bool is_label = line.ends_with(":");
    if (!is_label) result.text += "  ";
    if (!is_label && llvm::isAlpha(line.front())) ++result.instructions;
    for_each_word(line, [&](StringRef word) {
      if (is_local(word) && !labels.contains(word))
        labels[word] = ".L" + std::to_string(addresses++);  // Defined elsewhere.
      if (const auto label = labels.find(word); label != labels.end())
        result.text += label->second;
      else if (const auto constant = renamed.find(word); constant != renamed.end())
        result.text += constant->second;
      else
        result.text += word;
    });
    result.text += '\n';
  }
  std::ranges::replace(result.text, '\t', ' ');
  return result;
}

}  // namespace pipediff
