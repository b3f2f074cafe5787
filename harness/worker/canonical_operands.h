// The canonical pieces for what instructions refer to: types, constants, globals, attributes and metadata.
#pragma once

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/IR/Attributes.h>
#include <llvm/IR/Module.h>

#include "worker/listing.h"

namespace pipediff {

class CanonicalOperands {
 public:
  explicit CanonicalOperands(Listing& listing) : listing_(listing) {}

  /// Forgets whatever a pass may have changed or freed.
  void forget_mutable();

  /// Starts a function or global: distinct metadata is numbered from there.
  void begin_entity();

  Piece type(llvm::Type* type);
  Piece constant(const llvm::Constant& value);
  Piece attributes(llvm::AttributeSet set, llvm::LLVMContext& context);
  Piece metadata(const llvm::Metadata* node);
  Piece flags(const llvm::Value& value);

  /// ", !kind node"; empty for debug info and the like.
  Piece attachment(unsigned kind, const llvm::MDNode& node);

  /// Whether a global goes by its content, as string literals and lookup tables do.
  bool is_anonymous(const llvm::GlobalValue& global);

  /// Its own name, or for a global without one, its rank among such globals.
  std::string name(const llvm::GlobalValue& global);

  /// What precedes a global's name and follows it, short of its type and content.
  Piece properties(const llvm::GlobalValue& global);

 private:
  class Composer;

  Piece reference(const llvm::GlobalValue& global);
  Piece compound(const llvm::Constant& value);
  Piece tuple(const llvm::MDNode& node);
  bool reaches_cycle(const llvm::Constant& value);

  Listing& listing_;

  // The context never changes or frees these.
  llvm::DenseMap<const void*, Piece> immortal_;
  llvm::DenseMap<std::pair<unsigned, const llvm::MDNode*>, Piece> immortal_attachments_;
  llvm::DenseMap<llvm::AttributeSet, Piece> attribute_sets_;
  llvm::StringMap<Piece> names_;

  llvm::DenseMap<const llvm::Constant*, Piece> constants_;
  llvm::DenseMap<const llvm::Constant*, bool> reaches_cycle_;
  llvm::DenseMap<const llvm::GlobalValue*, unsigned> unnamed_;

  llvm::DenseMap<const llvm::MDNode*, Piece> entity_nodes_;
  unsigned distinct_nodes_ = 0;
};

/// `name` as LLVM would print it after a sigil: quoted if it needs to be.
std::string quoted_name(llvm::StringRef name);

/// ThinLTO appends a hash of the whole module to each local symbol that it exports.
llvm::StringRef without_promotion_suffix(llvm::StringRef name);

}  // namespace pipediff
