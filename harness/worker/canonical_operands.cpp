#include "worker/canonical_operands.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Operator.h>

#include "worker/llvm_compat.h"

namespace pipediff {
namespace {

constexpr size_t longest_struct = 40;
constexpr size_t longest_metadata = 400;
constexpr size_t longest_constant = 2000;

template <class Print>
std::string printed(Print print) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  print(stream);
  return text;
}

std::string quoted(llvm::StringRef text) {
  return '"' + printed([&](llvm::raw_ostream& out) { llvm::printEscapedString(text, out); }) + '"';
}

// LLVM escapes an attribute's value, but not its key.
std::string without_control_characters(const std::string& text) {
  return llvm::all_of(text, llvm::isPrint) ? text : quoted(text);
}

bool is_debug_info(const llvm::Metadata* node) {
  return llvm::isa_and_nonnull<llvm::MDNode>(node) && !llvm::isa<llvm::MDTuple>(node);
}

const llvm::GlobalVariable* private_constant(const llvm::Constant& value) {
  const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&value);
  const bool qualifies = variable != nullptr && variable->hasLocalLinkage() && variable->isConstant() &&
                         variable->hasGlobalUnnamedAddr() && variable->hasInitializer() && !variable->hasAttributes() &&
                         !variable->hasMetadata(llvm::LLVMContext::MD_type);
  return qualifies ? variable : nullptr;
}

llvm::StringRef kind_name(llvm::LLVMContext& context, unsigned kind) {
  llvm::SmallVector<llvm::StringRef, 64> names;
  context.getMDKindNames(names);
  return names[kind];
}

}  // namespace

llvm::StringRef without_promotion_suffix(llvm::StringRef name) {
  const auto [stem, hash] = name.rsplit(".llvm.");
  return !hash.empty() && llvm::all_of(hash, llvm::isDigit) ? stem : name;
}

std::string quoted_name(llvm::StringRef name) {
  const bool plain = llvm::all_of(name, [](char c) { return llvm::isAlnum(c) || llvm::StringRef("._$-").contains(c); });
  return plain ? name.str() : quoted(name);
}

/// Joins pieces into one. Its hash covers everything, however much of its text is cut.
class CanonicalOperands::Composer {
 public:
  explicit Composer(Listing& listing) : listing_(listing) {}

  Composer& operator<<(Piece piece) {
    if (text_.size() <= longest_constant) text_ += piece.text;
    hash_ = mix(hash_, piece.hash);
    return *this;
  }
  Composer& text(llvm::StringRef words) { return *this << listing_.keep(words); }
  Composer& number(uint64_t value) { return text(std::to_string(value)); }

  /// Writes a comma, except the first time.
  Composer& next() { return std::exchange(first_, false) ? *this : *this << ", "; }

  size_t length() const { return text_.size(); }
  Piece whole() { return listing_.keep(text_, mix(hash_, 0)); }
  Piece abbreviated(const std::string& prefix) { return listing_.keep(prefix + short_digest(hash_), mix(hash_, 1)); }
  Piece at_most(size_t limit) {
    if (text_.size() <= limit) return whole();
    text_.resize(limit);
    return abbreviated(text_ + (llvm::count(text_, '"') % 2 != 0 ? "\"..." : "..."));
  }

 private:
  Listing& listing_;
  std::string text_;
  uint64_t hash_ = 0;
  bool first_ = true;
};

void CanonicalOperands::forget_mutable() {
  constants_.clear();
  reaches_cycle_.clear();
  unnamed_.clear();
}

void CanonicalOperands::begin_entity() {
  entity_nodes_.clear();
  distinct_nodes_ = 0;
}

Piece CanonicalOperands::type(llvm::Type* type) {
  if (const auto known = immortal_.find(type); known != immortal_.end()) return known->second;
  Composer out(listing_);
  const auto list = [&](llvm::ArrayRef<llvm::Type*> members) {
    for (llvm::Type* member : members) out.next() << this->type(member);
  };
  if (auto* record = llvm::dyn_cast<llvm::StructType>(type)) {
    out << (record->isOpaque() ? Piece("opaque {") : record->isPacked() ? Piece("packed {") : Piece("{"));
    list(record->elements());
    out << "}";
    if (out.length() > longest_struct) return immortal_[type] = out.abbreviated("%struct.");
  } else if (auto* array = llvm::dyn_cast<llvm::ArrayType>(type)) {
    (out << "[").number(array->getNumElements()) << " x " << this->type(array->getElementType()) << "]";
  } else if (auto* function = llvm::dyn_cast<llvm::FunctionType>(type)) {
    out << this->type(function->getReturnType()) << " (";
    list(function->params());
    if (function->isVarArg()) out.next() << "...";
    out << ")";
  } else {
    out.text(printed([&](llvm::raw_ostream& stream) { type->print(stream); }));
  }
  return immortal_[type] = out.at_most(longest_constant);
}

Piece CanonicalOperands::flags(const llvm::Value& value) {
  Composer out(listing_);
  const auto flag = [&](bool set, Piece name) {
    if (set) out << name;
  };
  const auto wrap_flags = [&](const auto* wrapping) {
    flag(wrapping != nullptr && wrapping->hasNoUnsignedWrap(), " nuw");
    flag(wrapping != nullptr && wrapping->hasNoSignedWrap(), " nsw");
  };
  wrap_flags(llvm::dyn_cast<llvm::OverflowingBinaryOperator>(&value));
  wrap_flags(llvm::dyn_cast<llvm::TruncInst>(&value));
  if (const auto* op = llvm::dyn_cast<llvm::PossiblyExactOperator>(&value)) flag(op->isExact(), " exact");
  if (const auto* op = llvm::dyn_cast<llvm::PossiblyDisjointInst>(&value)) flag(op->isDisjoint(), " disjoint");
  if (const auto* op = llvm::dyn_cast<llvm::PossiblyNonNegInst>(&value)) flag(op->hasNonNeg(), " nneg");
  if (const auto* op = llvm::dyn_cast<llvm::ICmpInst>(&value)) flag(compat::has_same_sign(*op), " samesign");
  if (const auto* op = llvm::dyn_cast<llvm::GEPOperator>(&value)) {
    flag(op->isInBounds(), " inbounds");
    flag(op->hasNoUnsignedSignedWrap() && !op->isInBounds(), " nusw");
    flag(op->hasNoUnsignedWrap(), " nuw");
  }
  if (const auto* op = llvm::dyn_cast<llvm::FPMathOperator>(&value))
    out.text(printed([&](llvm::raw_ostream& stream) { op->getFastMathFlags().print(stream); }));
  // The raw bits catch a flag that a newer LLVM adds.
  return out.whole().text.empty() && value.getRawSubclassOptionalData() == 0
             ? Piece()
             : (out << Piece("", value.getRawSubclassOptionalData())).whole();
}

Piece CanonicalOperands::constant(const llvm::Constant& value) {
  const bool immortal = llvm::isa<llvm::ConstantInt, llvm::ConstantFP>(value);
  if (immortal) {
    if (const auto known = immortal_.find(&value); known != immortal_.end()) return known->second;
  } else if (const auto known = constants_.find(&value); known != constants_.end()) {
    return known->second;
  }
  const auto* global = llvm::dyn_cast<llvm::GlobalValue>(&value);
  const Piece piece = global != nullptr ? reference(*global) : compound(value);
  return immortal ? immortal_[&value] = piece : constants_[&value] = piece;
}

Piece CanonicalOperands::compound(const llvm::Constant& value) {
  Composer out(listing_);
  const auto typed = [&](const llvm::Constant& member) {
    out.next() << type(member.getType()) << " " << constant(member);
  };
  const auto* data = llvm::dyn_cast<llvm::ConstantDataSequential>(&value);
  const bool is_vector = value.getType()->isVectorTy();
  if (const llvm::Constant* splat =
          is_vector && !value.isNullValue() && !llvm::isa<llvm::UndefValue>(value) ? value.getSplatValue() : nullptr) {
    out << "splat (";
    typed(*splat);
    out << ")";
  } else if (data != nullptr && data->getRawDataValues().size() > longest_constant) {
    return out.text(data->getRawDataValues()).abbreviated("data.");
  } else if (llvm::isa<llvm::ConstantData>(value)) {
    out.text(printed([&](llvm::raw_ostream& stream) { value.printAsOperand(stream, false); }));
  } else if (const auto* address = llvm::dyn_cast<llvm::BlockAddress>(&value)) {
    const llvm::Function& function = *address->getFunction();
    out << "blockaddress(" << constant(function) << ", ";
    const llvm::BasicBlock& block = *address->getBasicBlock();
    out.number(block.getParent() == &function ? std::distance(function.begin(), block.getIterator()) : 0) << ")";
  } else {
    if (const auto* expression = llvm::dyn_cast<llvm::ConstantExpr>(&value)) {
      out.text(expression->getOpcodeName());
      if (!listing_.ignores(Detail::flags)) out << flags(value);
      out << " ";
      if (expression->getOpcode() == llvm::Instruction::ShuffleVector) typed(*expression->getShuffleMaskForBitcode());
    }
    if (llvm::isa<llvm::DSOLocalEquivalent>(value)) out << "dso_local_equivalent ";
    if (llvm::isa<llvm::NoCFIValue>(value)) out << "no_cfi ";
    out << "(";
    if (const auto* address = llvm::dyn_cast<llvm::GEPOperator>(&value)) {
      if (const auto range = address->getInRange())
        (out.next() << "inrange ").text(printed([&](llvm::raw_ostream& stream) { range->print(stream); }));
      out.next() << type(address->getSourceElementType());
    }
    for (const llvm::Value* operand : value.operand_values()) typed(*llvm::cast<llvm::Constant>(operand));
    out << ")";
  }
  return out.at_most(longest_constant);
}

// Content cannot name a constant that refers to itself, however indirectly.
bool CanonicalOperands::reaches_cycle(const llvm::Constant& value) {
  if (llvm::isa<llvm::ConstantData, llvm::BlockAddress>(value)) return false;
  if (llvm::isa<llvm::GlobalValue>(value) && private_constant(value) == nullptr) return false;
  if (const auto [known, added] = reaches_cycle_.try_emplace(&value, true); !added) return known->second;
  const bool reaches = llvm::any_of(value.operand_values(), [&](const llvm::Value* operand) {
    return reaches_cycle(*llvm::cast<llvm::Constant>(operand));
  });
  return reaches_cycle_[&value] = reaches;
}

bool CanonicalOperands::is_anonymous(const llvm::GlobalValue& global) {
  return private_constant(global) != nullptr && !reaches_cycle(global);
}

std::string CanonicalOperands::name(const llvm::GlobalValue& global) {
  if (global.hasName()) return without_promotion_suffix(global.getName()).str();
  if (unnamed_.empty())
    for (const llvm::GlobalValue& other : global.getParent()->global_values())
      if (!other.hasName() && !is_anonymous(other)) unnamed_.try_emplace(&other, unnamed_.size());
  return "<unnamed " + std::to_string(unnamed_.lookup(&global)) + ">";
}

Piece CanonicalOperands::reference(const llvm::GlobalValue& global) {
  if (is_anonymous(global)) {
    const llvm::Constant& content = *private_constant(global)->getInitializer();
    return (Composer(listing_) << properties(global) << type(content.getType()) << constant(content))
        .abbreviated("@const.");
  }
  if (!global.hasName()) return listing_.keep("@" + quoted_name(name(global)));
  const auto [known, added] = names_.try_emplace(global.getName());
  if (added) known->second = listing_.keep("@" + quoted_name(name(global)));
  return known->second;
}

Piece CanonicalOperands::properties(const llvm::GlobalValue& global) {
  static constexpr auto linkages =
      std::to_array<Piece>({"", " available_externally", " linkonce", " linkonce_odr", " weak", " weak_odr",
                            " appending", " internal", " private", " extern_weak", " common"});
  static constexpr auto visibilities = std::to_array<Piece>({"", " hidden", " protected"});
  Composer out(listing_);
  const auto numbered = [&](Piece label, uint64_t value) {
    if (value != 0) (out << " " << label << "(").number(value) << ")";
  };
  const auto named = [&](Piece label, llvm::StringRef value) {
    if (!value.empty()) (out << " " << label << " ").text(quoted(value));
  };
  out << linkages.at(global.getLinkage()) << visibilities.at(global.getVisibility());
  if (global.isDSOLocal() && !global.isImplicitDSOLocal()) out << " dso_local";
  if (!listing_.ignores(Detail::attributes) && global.hasAtLeastLocalUnnamedAddr())
    out << (global.hasGlobalUnnamedAddr() ? Piece(" unnamed_addr") : Piece(" local_unnamed_addr"));
  numbered("dll_storage", global.getDLLStorageClass());
  numbered("thread_local", global.getThreadLocalMode());
  numbered("addrspace", global.getAddressSpace());
  named("partition", global.getPartition());
  if (global.hasSanitizerMetadata()) {
    const auto& sanitizer = global.getSanitizerMetadata();
    numbered("sanitizer",
             sanitizer.NoAddress | sanitizer.NoHWAddress << 1 | sanitizer.Memtag << 2 | sanitizer.IsDynInit << 3);
  }
  if (const auto* object = llvm::dyn_cast<llvm::GlobalObject>(&global)) {
    named("section", object->getSection());
    if (const llvm::Comdat* comdat = object->getComdat()) {
      out << " comdat";
      if (comdat->getName() != global.getName()) named("of", comdat->getName());
      numbered("selection", comdat->getSelectionKind());
    }
  }
  if (const auto* variable = llvm::dyn_cast<llvm::GlobalVariable>(&global)) {
    numbered("align", variable->getAlign() ? variable->getAlign()->value() : 0);
    numbered("code_model", variable->getCodeModel() ? *variable->getCodeModel() + 1 : 0);
    if (variable->isExternallyInitialized()) out << " externally_initialized";
  } else if (const auto* function = llvm::dyn_cast<llvm::Function>(&global)) {
    numbered("align", function->getAlign() ? function->getAlign()->value() : 0);
    numbered("cc", function->getCallingConv());
    if (function->hasGC()) named("gc", function->getGC());
  }
  return out.whole();
}

Piece CanonicalOperands::attributes(llvm::AttributeSet set, llvm::LLVMContext& context) {
  if (!set.hasAttributes()) return {};
  if (const auto known = attribute_sets_.find(set); known != attribute_sets_.end()) return known->second;
  std::vector<Piece> members;
  for (const llvm::Attribute attribute : set) {
    // Clang adds this one to ask for a profile; it says nothing about the code.
    if (attribute.hasAttribute("use-sample-profile")) continue;
    Composer member(listing_);
    if (attribute.isTypeAttribute())
      member.text(llvm::Attribute::getNameFromAttrKind(attribute.getKindAsEnum()))
          << "(" << type(attribute.getValueAsType()) << ")";
    else
      member.text(without_control_characters(compat::attribute_text(attribute, context)));
    members.push_back(member.whole());
  }
  // LLVM's own order changes between releases.
  std::ranges::sort(members, {}, [](Piece member) { return std::pair(member.text.starts_with('"'), member.text); });
  Composer out(listing_);
  for (const Piece member : members) out << " " << member;
  return attribute_sets_[set] = members.empty() ? Piece() : out.at_most(longest_constant);
}

Piece CanonicalOperands::metadata(const llvm::Metadata* node) {
  if (node == nullptr) return "null";
  if (const auto* text = llvm::dyn_cast<llvm::MDString>(node)) return listing_.keep("!" + quoted(text->getString()));
  if (const auto* wrapped = llvm::dyn_cast<llvm::ConstantAsMetadata>(node))
    return (Composer(listing_) << type(wrapped->getType()) << " " << constant(*wrapped->getValue())).whole();
  if (const auto* list = llvm::dyn_cast<llvm::MDTuple>(node)) return tuple(*list);
  return "!debug";
}

Piece CanonicalOperands::tuple(const llvm::MDNode& node) {
  if (const auto known = immortal_.find(&node); known != immortal_.end()) return known->second;
  if (const auto [known, added] = entity_nodes_.try_emplace(&node, Piece("!cycle")); !added) return known->second;

  // Such a node is an alias scope or domain. Its strings are comments, made of the names of local values.
  const bool refers_to_itself = node.getNumOperands() > 0 && node.getOperand(0) == &node;
  Composer out(listing_);
  out << "!";
  if (node.isDistinct()) (out << "d").number(distinct_nodes_++);
  out << "{";
  bool immortal = node.isUniqued();
  for (const llvm::Metadata* operand : node.operands()) {
    if (operand == &node || is_debug_info(operand)) continue;
    if (refers_to_itself && llvm::isa_and_nonnull<llvm::MDString>(operand)) continue;
    out.next() << metadata(operand);
    if (const auto* wrapped = llvm::dyn_cast_or_null<llvm::ConstantAsMetadata>(operand))
      immortal &= immortal_.contains(wrapped->getValue());
    else if (llvm::isa_and_nonnull<llvm::MDNode>(operand))
      immortal &= immortal_.contains(operand);
  }
  const Piece piece = (out << "}").at_most(longest_metadata);
  return immortal ? immortal_[&node] = piece : entity_nodes_[&node] = piece;
}

Piece CanonicalOperands::attachment(unsigned kind, const llvm::MDNode& node) {
  if (is_debug_info(&node)) return {};
  if (const auto known = immortal_attachments_.find({kind, &node}); known != immortal_attachments_.end())
    return known->second;
  const llvm::StringRef label = kind_name(node.getContext(), kind);
  if (label == "srcloc" || label == "heapallocsite") return {};

  Composer out(listing_);
  (out << ", !").text(label) << " ";
  if (kind == llvm::LLVMContext::MD_loop) {
    // Only the hints count: with debug info every loop has a node, and every inlined copy its own.
    const auto hints = llvm::make_filter_range(
        node.operands(), [&](const llvm::Metadata* hint) { return hint != &node && !is_debug_info(hint); });
    if (hints.empty()) return {};
    out << "!{";
    for (const llvm::Metadata* hint : hints) out.next() << metadata(hint);
    return (out << "}").whole();
  }
  const Piece content = metadata(&node);
  if (kind == llvm::LLVMContext::MD_tbaa || kind == llvm::LLVMContext::MD_tbaa_struct) {
    const llvm::StringRef first_type = llvm::StringRef(content.text).split('"').second.split('"').first;
    out << (Composer(listing_) << content).abbreviated("!\"" + first_type.take_front(longest_struct).str() + "\".");
  } else {
    out << content;
  }
  return immortal_.contains(&node) ? immortal_attachments_[{kind, &node}] = out.whole() : out.whole();
}

}  // namespace pipediff
