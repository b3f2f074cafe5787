#include "worker/listing.h"

#include <fmt/core.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/xxhash.h>

namespace pipediff {
namespace {

// In a line's form this stands for a local. LLVM escapes it in names and strings.
constexpr char local_marker = '\1';

}  // namespace

std::string short_digest(uint64_t hash) { return fmt::format("{:06x}", mix(hash, 0) & 0xffffff); }

Piece Listing::keep(std::string_view text) { return keep(text, llvm::xxh3_64bits(llvm::StringRef(text))); }

Piece Listing::keep(std::string_view text, uint64_t hash) {
  const auto [known, added] = pieces_.try_emplace(hash);
  if (added) known->second = strings_.save(llvm::StringRef(text));
  return {known->second, hash};
}

void Listing::begin(Lines* lines) {
  line_ = whole_ = {};
  line_number_ = 0;
  lines_ = lines;
  if (lines_ != nullptr) lines_->assign(1, 0);
  line_start_ = 0;
}

void Listing::end_line() {
  if (lines_ != nullptr) record_line();
  whole_[0] = mix(whole_[0], line_[0]);
  for (size_t detail = 1; detail < line_.size(); ++detail)
    if (line_[detail] != 0) whole_[detail] = mix(mix(whole_[detail], line_number_), line_[detail]);
  line_ = {};
  ++line_number_;
}

void Listing::record_line() {
  const auto [known, added] = form_ids_.try_emplace(mix(std::exchange(form_, 0), 0), forms_.size());
  if (added) {
    llvm::SmallString<256> text;
    for (const Token& token : std::span(tokens_).first(token_count_)) {
      if (token.kind == Token::piece)
        std::replace_copy(token.text, token.text + token.value, std::back_inserter(text), local_marker, '?');
      else if (token.kind == Token::local)
        text += local_marker;
      else
        text += std::to_string(token.value);
    }
    forms_.push_back(strings_.save(text.str()));
  }
  // The place for the next line's form is kept free, since its locals are known first.
  (*lines_)[std::exchange(line_start_, lines_->size())] = known->second;
  lines_->push_back(0);
  token_count_ = 0;
}

std::string Listing::text(std::span<const uint32_t> lines) const {
  std::string text;
  for (size_t next = 0; next + 1 < lines.size();) {
    std::string_view rest = forms_[lines[next++]];
    for (size_t marker = rest.find(local_marker); marker != rest.npos; marker = rest.find(local_marker)) {
      text.append(rest.substr(0, marker)).append("%").append(std::to_string(lines[next++]));
      rest.remove_prefix(marker + 1);
    }
    text.append(rest).append("\n");
  }
  return text;
}

}  // namespace pipediff
