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

}  // namespace

CanonicalAssembly canonical_assembly(StringRef assembly, const llvm::MCAsmInfo& syntax,
                                     const llvm::StringMap<std::string>& renamed) {
  const auto is_local = [&](StringRef word) {
    return word.starts_with(syntax.getPrivateLabelPrefix()) || word.starts_with(syntax.getPrivateGlobalPrefix());
  };
  const auto is_local_label = [&](StringRef line) { return line.ends_with(":") && is_local(line); };

  std::vector<StringRef> lines;
  llvm::StringSet<> used;
  for (StringRef line : llvm::split(assembly, '\n')) {
    line = line.trim();
    if (line.empty() || line.starts_with(syntax.getCommentString()) || is_bookkeeping(line)) continue;
    if (line.starts_with(".p2align")) line.consume_back(", 0x90");  // LLVM 19 spells out the padding.
    lines.push_back(line);
    if (is_local_label(line)) continue;
    for_each_word(line, [&](StringRef word) {
      if (is_local(word)) used.insert(word);
    });
  }
  std::erase_if(lines, [&](StringRef line) { return is_local_label(line) && !used.contains(line.drop_back()); });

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
