#include "worker/listing.h"

#include <fmt/core.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/xxhash.h>

#include <charconv>

namespace pipediff {
namespace {

// In a stored line this precedes the distance to a local's definition. LLVM escapes it in names and strings.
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
  const uint64_t key = mix(mix(mix(mix(line_[0], line_[1]), line_[2]), line_[3]), 0);
  const auto [known, added] = line_ids_.try_emplace(key, line_texts_.size());
  if (added) {
    llvm::SmallString<256> text;
    for (const Token& token : tokens_) {
      if (token.kind == Token::local) text += local_marker;
      if (token.kind == Token::piece)
        text += token.text;
      else
        text += std::to_string(token.value);
    }
    line_texts_.push_back(strings_.save(text.str()));
  }
  lines_->push_back(known->second);
  tokens_.clear();
}

std::string Listing::text(std::span<const uint32_t> lines) const {
  std::string text;
  int64_t number = 0;
  for (const uint32_t id : lines) {
    std::string_view rest = line_texts_[id];
    for (size_t marker = rest.find(local_marker); marker != rest.npos; marker = rest.find(local_marker)) {
      int64_t distance = 0;
      const char* after = std::from_chars(rest.begin() + marker + 1, rest.end(), distance).ptr;
      text.append(rest.substr(0, marker)).append("%").append(std::to_string(number + distance));
      rest = {after, rest.end()};
    }
    text.append(rest).append("\n");
    ++number;
  }
  return text;
}

}  // namespace pipediff
