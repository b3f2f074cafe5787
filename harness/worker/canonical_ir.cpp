#include "worker/canonical_ir.h"

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/IntrinsicInst.h>

#include "worker/llvm_compat.h"

namespace pipediff {
namespace {

using llvm::dyn_cast;
using llvm::isa;

bool is_debug_or_probe_record(llvm::StringRef name) {
  static constexpr std::array names{"llvm.dbg.cu",   "llvm.pseudo_probe_desc",
                                    "llvm.ident",    "llvm.commandline",
                                    "llvm.debugify", "Debug Info Version",
                                    "Dwarf Version", "DWARF64",
                                    "CodeView",      "debug-info-assignment-tracking"};
  return llvm::is_contained(names, name);
}

}  // namespace

Digest CanonicalIr::list(const llvm::GlobalValue& global, Listing::Lines* lines) {
  context_ = &global.getContext();
  listing_.begin(lines);
  operands_.begin_entity();
  if (const auto* function = dyn_cast<llvm::Function>(&global)) {
    list_function(*function);
    return listing_.digest();
  }
  const auto* variable = dyn_cast<llvm::GlobalVariable>(&global);
  listing_.put(operands_.constant(global));
  listing_.put(" =");
  listing_.put(operands_.properties(global));
  if (variable != nullptr)
    listing_.put(variable->isConstant() ? Piece(" constant ") : Piece(" global "));
  else
    listing_.put(isa<llvm::GlobalAlias>(global) ? Piece(" alias ") : Piece(" ifunc "));
  listing_.put(operands_.type(global.getValueType()));
  for (const llvm::Value* content : global.operand_values()) {
    listing_.put(" ");
    put_value(content);
  }
  if (variable != nullptr) put_attributes(variable->getAttributes());
  if (const auto* object = dyn_cast<llvm::GlobalObject>(&global)) put_attachments(*object);
  listing_.end_line();
  return listing_.digest();
}

Digest CanonicalIr::list(const llvm::Module& module, Listing::Lines* lines) {
  listing_.begin(lines);
  operands_.begin_entity();
  const auto property = [&](Piece label, llvm::StringRef value) {
    listing_.put(label);
    listing_.put(listing_.keep(quoted_name(value)));
    listing_.end_line();
  };
  property("target triple = ", llvm::Triple(module.getTargetTriple()).str());
  property("target datalayout = ", module.getDataLayoutStr());
  property("module asm ", module.getModuleInlineAsm());

  std::vector<std::pair<llvm::StringRef, const llvm::MDNode*>> records;
  for (const llvm::NamedMDNode& named : module.named_metadata()) {
    for (const llvm::MDNode* node : named.operands()) {
      const bool is_flag = &named == module.getModuleFlagsMetadata();
      const llvm::StringRef name =
          is_flag ? llvm::cast<llvm::MDString>(node->getOperand(1))->getString() : named.getName();
      if (!is_debug_or_probe_record(name) && !listing_.ignores(Detail::metadata)) records.emplace_back(name, node);
    }
  }
  llvm::stable_sort(records, llvm::less_first());
  for (const auto& [name, node] : records) {
    listing_.put(listing_.keep("!" + quoted_name(name) + " = "), Detail::metadata);
    listing_.put(operands_.metadata(node), Detail::metadata);
    listing_.end_line();
  }
  return listing_.digest();
}

void CanonicalIr::list_function(const llvm::Function& function) {
  references_.clear();
  list_signature(function);

  // Listing the same function again overwrites every entry that matters.
  if (std::exchange(numbered_function_, &function) != &function) defining_lines_.clear();
  uint32_t line = listing_.line_number();
  size_t size = 0;
  for (const llvm::BasicBlock& block : function) {
    defining_lines_[&block] = line++;
    retrace(body_, size++, block);
    for (const llvm::Instruction& instruction : block) {
      if (is_invisible(instruction)) continue;
      if (!instruction.use_empty() || instruction.isUsedByMetadata()) defining_lines_[&instruction] = line;
      ++line;
      retrace(body_, size++, instruction);
    }
  }
  body_.resize(size);
  for (size_t i = 0; i < size; ++i) {
    prefetch_ahead(body_, i);
    if (const auto* instruction = dyn_cast<llvm::Instruction>(body_[i])) {
      list_instruction(*instruction);
    } else {
      listing_.put_local(listing_.line_number());
      listing_.put(":");
      listing_.end_line();
    }
  }
}

void CanonicalIr::list_signature(const llvm::Function& function) {
  const llvm::AttributeList attributes = function.getAttributes();
  listing_.put(function.isDeclaration() ? Piece("declare") : Piece("define"));
  listing_.put(operands_.properties(function));
  put_attributes(attributes.getRetAttrs());
  listing_.put(" ");
  listing_.put(operands_.type(function.getReturnType()));
  listing_.put(" ");
  listing_.put(operands_.constant(function));
  listing_.put("(");
  for (const auto [index, type] : llvm::enumerate(function.getFunctionType()->params())) {
    if (index > 0) listing_.put(", ");
    listing_.put(operands_.type(type));
    put_attributes(attributes.getParamAttrs(index));
    listing_.put(" %arg");
    listing_.put_number(static_cast<int64_t>(index));
  }
  listing_.put(function.isVarArg() ? Piece(", ...)") : Piece(")"));
  const auto extra = [&](Piece label, const llvm::Constant* value) {
    listing_.put(label);
    put_typed(value);
  };
  if (function.hasPersonalityFn()) extra(" personality ", function.getPersonalityFn());
  if (function.hasPrefixData()) extra(" prefix ", function.getPrefixData());
  if (function.hasPrologueData()) extra(" prologue ", function.getPrologueData());
  listing_.end_line();

  listing_.put("    attributes:");
  put_attributes(attributes.getFnAttrs());
  put_attachments(function);
  listing_.end_line();
  signature_ = listing_.digest();
}

void CanonicalIr::list_instruction(const llvm::Instruction& instruction) {
  listing_.put("  ");
  if (!instruction.getType()->isVoidTy()) {
    listing_.put_local(listing_.line_number());
    listing_.put(" = ");
  }
  if (const auto* call = dyn_cast<llvm::CallInst>(&instruction)) {
    static constexpr auto tail_kinds = std::to_array<Piece>({"", "tail ", "musttail ", "notail "});
    listing_.put(tail_kinds.at(call->getTailCallKind()));
  }
  Piece& opcode = opcodes_[instruction.getOpcode()];
  if (opcode.text.empty()) opcode = listing_.keep(instruction.getOpcodeName());
  listing_.put(opcode);
  if (const unsigned bits = instruction.getRawSubclassOptionalData()) {
    const auto [flags, added] = flags_.try_emplace(instruction.getOpcode() << 16 | bits);
    if (added) flags->second = operands_.flags(instruction);
    listing_.put(flags->second, Detail::flags);
  }
  if (const auto* call = dyn_cast<llvm::CallBase>(&instruction))
    list_call(*call);
  else
    list_operands(instruction);
  list_modifiers(instruction);
  if (instruction.hasMetadataOtherThanDebugLoc()) put_attachments(instruction);
  listing_.end_line();
}

void CanonicalIr::list_operands(const llvm::Instruction& instruction) {
  listing_.put(" ");
  bool first = true;
  const auto next = [&] {
    if (!std::exchange(first, false)) listing_.put(", ");
  };
  const auto operand = [&](const llvm::Value* value) {
    next();
    put_typed(value);
  };
  const auto leading_type = [&](llvm::Type* type) {
    next();
    listing_.put(operands_.type(type));
  };
  const auto pair = [&](const llvm::Value* value, const llvm::BasicBlock* block) {
    next();
    listing_.put("[");
    put_value(value);
    listing_.put(", ");
    put_value(block);
    listing_.put("]");
  };

  if (const auto* phi = dyn_cast<llvm::PHINode>(&instruction)) {
    listing_.put(operands_.type(phi->getType()));
    listing_.put(" ");
    // The order of the entries means nothing.
    llvm::SmallVector<std::pair<uint32_t, unsigned>, 8> entries;
    for (unsigned i = 0; i < phi->getNumIncomingValues(); ++i)
      entries.emplace_back(defining_lines_.lookup(phi->getIncomingBlock(i)), i);
    llvm::sort(entries);
    for (const auto& [line, i] : entries) pair(phi->getIncomingValue(i), phi->getIncomingBlock(i));
  } else if (const auto* choice = dyn_cast<llvm::SwitchInst>(&instruction)) {
    operand(choice->getCondition());
    operand(choice->getDefaultDest());
    for (const auto& arm : choice->cases()) pair(arm.getCaseValue(), arm.getCaseSuccessor());
  } else if (instruction.isTerminator()) {
    // A branch stores its targets in reverse.
    for (const llvm::Value* value : instruction.operand_values())
      if (!isa<llvm::BasicBlock>(value)) operand(value);
    for (unsigned i = 0; i < instruction.getNumSuccessors(); ++i) operand(instruction.getSuccessor(i));
  } else if (isa<llvm::BinaryOperator, llvm::CmpInst>(instruction)) {
    if (const auto* compare = dyn_cast<llvm::CmpInst>(&instruction)) {
      listing_.put({llvm::CmpInst::getPredicateName(compare->getPredicate()), compare->getPredicate()});
      listing_.put(" ");
    }
    operand(instruction.getOperand(0));
    next();
    put_value(instruction.getOperand(1));
  } else {
    if (const auto* address = dyn_cast<llvm::GetElementPtrInst>(&instruction))
      leading_type(address->getSourceElementType());
    if (const auto* slot = dyn_cast<llvm::AllocaInst>(&instruction)) leading_type(slot->getAllocatedType());
    if (isa<llvm::LoadInst, llvm::LandingPadInst, llvm::VAArgInst>(instruction)) leading_type(instruction.getType());
    for (const llvm::Value* value : instruction.operand_values()) operand(value);
    if (const auto* shuffle = dyn_cast<llvm::ShuffleVectorInst>(&instruction))
      operand(shuffle->getShuffleMaskForBitcode());
    if (instruction.isCast()) {
      listing_.put(" to ");
      listing_.put(operands_.type(instruction.getType()));
    }
  }
}

void CanonicalIr::list_call(const llvm::CallBase& call) {
  // Upgrading a lifetime marker to a newer LLVM drops its attributes, which add nothing to the intrinsic's own.
  const llvm::AttributeList attributes = call.isLifetimeStartOrEnd() ? llvm::AttributeList() : call.getAttributes();
  if (call.getCallingConv() != llvm::CallingConv::C) {
    listing_.put(" cc");
    listing_.put_number(call.getCallingConv());
  }
  put_attributes(attributes.getRetAttrs());
  listing_.put(" ");
  listing_.put(operands_.type(call.getFunctionType()->isVarArg() ? call.getFunctionType() : call.getType()));
  listing_.put(" ");
  if (call.getCalledOperand()->getType()->getPointerAddressSpace() != 0)
    put_typed(call.getCalledOperand());
  else
    put_value(call.getCalledOperand());
  listing_.put("(");
  // Before 22 these markers take a size, which says nothing that the stack slot does not.
  const unsigned first = call.isLifetimeStartOrEnd() ? call.arg_size() - 1 : 0;
  for (unsigned i = first; i < call.arg_size(); ++i) {
    if (i > first) listing_.put(", ");
    listing_.put(operands_.type(call.getArgOperand(i)->getType()));
    put_attributes(attributes.getParamAttrs(i));
    listing_.put(" ");
    put_value(call.getArgOperand(i));
  }
  listing_.put(")");
  put_attributes(attributes.getFnAttrs());
  for (unsigned i = 0; i < call.getNumOperandBundles(); ++i) {
    const llvm::OperandBundleUse bundle = call.getOperandBundleAt(i);
    listing_.put(listing_.keep(" [" + quoted_name(bundle.getTagName())));
    for (const llvm::Value* input : bundle.Inputs) {
      listing_.put(", ");
      put_typed(input);
    }
    listing_.put("]");
  }
  for (unsigned i = 0; call.isTerminator() && i < call.getNumSuccessors(); ++i) {
    listing_.put(i == 0 ? Piece(" to ") : Piece(" or "));
    put_typed(call.getSuccessor(i));
  }
}

void CanonicalIr::list_modifiers(const llvm::Instruction& instruction) {
  const auto word = [&](llvm::StringRef text) {
    listing_.put(", ");
    listing_.put(listing_.keep(text));
  };
  const auto number = [&](Piece label, uint64_t value) {
    listing_.put(label);
    listing_.put_number(static_cast<int64_t>(value));
  };
  const auto atomic = [&](llvm::AtomicOrdering ordering, llvm::SyncScope::ID scope) {
    if (ordering == llvm::AtomicOrdering::NotAtomic) return;
    word(llvm::toIRString(ordering));
    llvm::SmallVector<llvm::StringRef> scopes;
    instruction.getContext().getSyncScopeNames(scopes);
    if (scope != llvm::SyncScope::System) word("syncscope " + quoted_name(scopes[scope]));
  };
  const auto access = [&](const auto& memory, llvm::AtomicOrdering ordering) {
    if (memory.isVolatile()) listing_.put(", volatile");
    atomic(ordering, memory.getSyncScopeID());
    number(", align ", memory.getAlign().value());
  };

  if (const auto* load = dyn_cast<llvm::LoadInst>(&instruction)) {
    access(*load, load->getOrdering());
  } else if (const auto* store = dyn_cast<llvm::StoreInst>(&instruction)) {
    access(*store, store->getOrdering());
  } else if (const auto* update = dyn_cast<llvm::AtomicRMWInst>(&instruction)) {
    word(llvm::AtomicRMWInst::getOperationName(update->getOperation()));
    access(*update, update->getOrdering());
    return;  // The layout of its raw bits differs between releases.
  } else if (const auto* exchange = dyn_cast<llvm::AtomicCmpXchgInst>(&instruction)) {
    if (exchange->isWeak()) word("weak");
    access(*exchange, exchange->getSuccessOrdering());
    word(llvm::toIRString(exchange->getFailureOrdering()));
  } else if (const auto* fence = dyn_cast<llvm::FenceInst>(&instruction)) {
    atomic(fence->getOrdering(), fence->getSyncScopeID());
  } else if (const auto* slot = dyn_cast<llvm::AllocaInst>(&instruction)) {
    number(", align ", slot->getAlign().value());
    if (slot->getAddressSpace() != 0) number(", addrspace ", slot->getAddressSpace());
    if (slot->isUsedWithInAlloca()) word("inalloca");
    if (slot->isSwiftError()) word("swifterror");
  } else if (const auto* extract = dyn_cast<llvm::ExtractValueInst>(&instruction)) {
    for (const unsigned index : extract->indices()) number(", ", index);
  } else if (const auto* insert = dyn_cast<llvm::InsertValueInst>(&instruction)) {
    for (const unsigned index : insert->indices()) number(", ", index);
  } else if (const auto* pad = dyn_cast<llvm::LandingPadInst>(&instruction); pad != nullptr && pad->isCleanup()) {
    listing_.put(", cleanup");
  } else if (const auto* dispatch = dyn_cast<llvm::CatchSwitchInst>(&instruction);
             dispatch != nullptr && dispatch->hasUnwindDest()) {
    word("unwinds to the first");
  }
  listing_.hash(raw_bits(instruction), Detail::code);  // Catches whatever a newer LLVM adds.
}

template <class Owner>
void CanonicalIr::put_attachments(const Owner& owner) {
  if (listing_.ignores(Detail::metadata)) return;
  llvm::SmallVector<std::pair<unsigned, llvm::MDNode*>, 4> attached;
  owner.getAllMetadata(attached);
  llvm::SmallVector<Piece, 4> pieces;
  for (const auto& [kind, node] : attached)
    if (const Piece piece = operands_.attachment(kind, *node); !piece.text.empty()) pieces.push_back(piece);
  // LLVM numbers its unregistered kinds in the order in which it meets them.
  std::ranges::sort(pieces, {}, &Piece::text);
  for (const Piece piece : pieces) listing_.put(piece, Detail::metadata);
}

void CanonicalIr::put_attributes(llvm::AttributeSet set) {
  if (const Piece piece = operands_.attributes(set, *context_); !piece.text.empty())
    listing_.put(piece, Detail::attributes);
}

void CanonicalIr::put_value(const llvm::Value* value) {
  if (isa<llvm::Instruction, llvm::BasicBlock>(value)) {
    listing_.put_local(defining_lines_.lookup(value));
  } else if (const auto* constant = dyn_cast<llvm::Constant>(value)) {
    listing_.put(operands_.constant(*constant));
    if (const auto* function = dyn_cast<llvm::Function>(value); function != nullptr && !function->isIntrinsic())
      references_.insert(function);
  } else if (const auto* argument = dyn_cast<llvm::Argument>(value)) {
    listing_.put("%arg");
    listing_.put_number(argument->getArgNo());
  } else if (const auto* wrapped = dyn_cast<llvm::MetadataAsValue>(value)) {
    if (const auto* local = dyn_cast<llvm::LocalAsMetadata>(wrapped->getMetadata()))
      put_typed(local->getValue());
    else
      listing_.put(operands_.metadata(wrapped->getMetadata()));
  } else {
    std::string assembly;
    llvm::raw_string_ostream stream(assembly);
    value->printAsOperand(stream, false);
    listing_.put(listing_.keep(assembly));
  }
}

void CanonicalIr::put_typed(const llvm::Value* value) {
  listing_.put(operands_.type(value->getType()));
  listing_.put(" ");
  put_value(value);
}

}  // namespace pipediff
