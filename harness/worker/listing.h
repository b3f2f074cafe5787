// The canonical form of a function or global. One walk gives both its hash and its text, so the two cannot disagree.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/Support/Allocator.h>
#include <llvm/Support/StringSaver.h>

#include <array>
#include <span>

#include "model/observation.h"

namespace pipediff {

constexpr uint64_t mix(uint64_t state, uint64_t value) {
  const __uint128_t product = static_cast<__uint128_t>(state ^ 0x2d358dccaa6c78a5) * 0x9e3779b97f4a7c15;
  return (static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64)) + value;
}

/// Some text that outlives the listing, and the hash of what it stands for.
struct Piece {
  std::string_view text;
  uint64_t hash = 0;

  Piece() = default;
  constexpr Piece(std::string_view text, uint64_t hash) : text(text), hash(hash) {}
  consteval Piece(const char* literal) : text(literal) {  // NOLINT(google-explicit-constructor)
    for (const char letter : text) hash = mix(hash, letter);
    hash = mix(hash, 0);
  }
};

/// The part of a Digest that a piece counts towards.
enum class Detail { code, flags, attributes, metadata };

class Listing {
 public:
  /// For each line the number of its form, which all listings share, and then the lines that define its locals.
  /// So many states of a function take little memory.
  using Lines = std::vector<uint32_t>;

  explicit Listing(Ignored ignored) : ignored_{false, ignored.flags, ignored.attributes, ignored.metadata} {}

  bool ignores(Detail detail) const { return ignored_[static_cast<size_t>(detail)]; }

  /// Keeps `text` for as long as the listing lives.
  Piece keep(std::string_view text);
  Piece keep(std::string_view text, uint64_t hash);

  /// Starts over. With `lines`, the text is recorded there too.
  void begin(Lines* lines = nullptr);

  [[gnu::always_inline]] void put(Piece piece, Detail detail = Detail::code) {
    if (ignores(detail)) return;
    hash(piece.hash, detail);
    if (lines_ != nullptr) note(piece.text.data(), static_cast<int64_t>(piece.text.size()), Token::piece);
  }
  void put_number(int64_t number) {
    hash(mix(number, 1), Detail::code);
    if (lines_ != nullptr) note(nullptr, number, Token::number);
  }

  /// Names the value or block that `line` defines. It is relative, so that a line hashes alike wherever it stands.
  [[gnu::always_inline]] void put_local(uint32_t line) {
    hash(mix(int64_t{line} - line_number_, 2), Detail::code);
    if (lines_ == nullptr) return;
    note(nullptr, -1, Token::local);
    lines_->push_back(line);
  }

  /// Counts towards the hash, and prints nothing.
  void hash(uint64_t value, Detail detail) {
    uint64_t& state = line_[static_cast<size_t>(detail)];
    state = detail == Detail::code ? mix(state, value) : mix(mix(state, line_[0]), value);
  }

  void end_line();
  uint32_t line_number() const { return line_number_; }
  Digest digest() const { return {whole_[0], whole_[1], whole_[2], whole_[3]}; }

  /// Locals are printed as %N, after the line that defines them.
  std::string text(std::span<const uint32_t> lines) const;

 private:
  struct Token {
    const char* text = nullptr;
    int64_t value = 0;  ///< The length of the text, or the number.
    enum Kind { piece, number, local } kind = piece;
  };

  /// Pieces never move or change, so an address stands for a text.
  [[gnu::always_inline]] void note(const char* text, int64_t value, Token::Kind kind) {
    form_ = mix(form_ + value, reinterpret_cast<uintptr_t>(text) + kind);
    if (token_count_ == tokens_.size()) [[unlikely]]
      tokens_.resize(2 * token_count_);
    tokens_[token_count_++] = {text, value, kind};
  }
  void record_line();

  std::array<bool, 4> ignored_;
  std::array<uint64_t, 4> line_{}, whole_{};
  uint32_t line_number_ = 0;
  Lines* lines_ = nullptr;
  std::vector<Token> tokens_{64};
  size_t token_count_ = 0;
  uint64_t form_ = 0;
  size_t line_start_ = 0;

  llvm::BumpPtrAllocator memory_;
  llvm::StringSaver strings_{memory_};
  llvm::DenseMap<uint64_t, std::string_view> pieces_;
  llvm::DenseMap<uint64_t, uint32_t> form_ids_;
  std::vector<std::string_view> forms_;
};

/// Six hexadecimal digits that stand for something too long to print.
std::string short_digest(uint64_t hash);

}  // namespace pipediff
