// Lists IR without local names, numbering, probes or debug info, and with everything else.
#pragma once

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IntrinsicInst.h>

#include "worker/canonical_operands.h"
#include "worker/heap.h"
#include "worker/walk.h"

namespace pipediff {

/// The name under which a module's own properties are listed among its globals.
constexpr std::string_view module_entity = "<module>";

/// Probes and debug intrinsics are neither listed nor counted.
inline bool is_invisible(const llvm::Instruction& instruction) {
  return llvm::isa<llvm::PseudoProbeInst, llvm::DbgInfoIntrinsic>(instruction);
}

/// Alignment, ordering, predicate, calling convention and the like, as LLVM packs them.
inline unsigned raw_bits(const llvm::Value& value) {
  struct Access : llvm::Value {
    using Value::getSubclassDataFromValue;
  };
  return (value.*&Access::getSubclassDataFromValue)();
}

class CanonicalIr {
 public:
  explicit CanonicalIr(Ignored ignored) : listing_(ignored) {}

  Listing& listing() { return listing_; }
  CanonicalOperands& operands() { return operands_; }

  Digest list(const llvm::GlobalValue& global, Listing::Lines* lines = nullptr);
  Digest list(const llvm::Module& module, Listing::Lines* lines = nullptr);

  /// Of the function listed last: what its callers see, and the functions that it names.
  Digest signature() const { return signature_; }
  const auto& references() const { return references_; }

 private:
  void list_function(const llvm::Function& function);
  void list_signature(const llvm::Function& function);
  void list_instruction(const llvm::Instruction& instruction);
  void list_operands(const llvm::Instruction& instruction);
  void list_call(const llvm::CallBase& call);
  void list_modifiers(const llvm::Instruction& instruction);
  template <class Owner>
  void put_attachments(const Owner& owner);
  void put_attributes(llvm::AttributeSet set);
  void put_value(const llvm::Value* value);
  void put_typed(const llvm::Value* value);

  DeepStack stack_;
  Listing listing_;
  CanonicalOperands operands_{listing_};
  llvm::DenseMap<const llvm::Value*, uint32_t> defining_lines_;
  Walk body_;  ///< The blocks and visible instructions of the function being listed.
  const llvm::Function* numbered_function_ = nullptr;
  llvm::DenseMap<unsigned, Piece> opcodes_, flags_;
  llvm::LLVMContext* context_ = nullptr;
  Digest signature_;
  llvm::SmallSetVector<const llvm::Function*, 16> references_;
};

}  // namespace pipediff
