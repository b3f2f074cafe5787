#include "worker/canonical_mir.h"

#include <llvm/CodeGen/MachineConstantPool.h>
#include <llvm/CodeGen/MachineFrameInfo.h>
#include <llvm/CodeGen/MachineFunction.h>
#include <llvm/CodeGen/MachineJumpTableInfo.h>
#include <llvm/CodeGen/TargetInstrInfo.h>
#include <llvm/CodeGen/TargetRegisterInfo.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/IR/Constants.h>

namespace pipediff {
namespace {

bool is_listed(const llvm::MachineInstr& instruction) {
  return !instruction.isDebugOrPseudoInstr() && !instruction.isCFIInstruction();
}

class MachineLister {
 public:
  MachineLister(CanonicalIr& canonical, const llvm::MachineFunction& function)
      : listing_(canonical.listing()),
        operands_(canonical.operands()),
        function_(function),
        block_lines_(function.getNumBlockIDs()) {}

  void list() {
    uint32_t line = 0;
    for (const llvm::MachineBasicBlock& block : function_) {
      block_lines_[block.getNumber()] = line;
      line += 1 + llvm::count_if(block.instrs(), is_listed);
    }
    for (const llvm::MachineBasicBlock& block : function_) {
      put_block(block);
      listing_.put(":");
      if (block.getAlignment() > 1) put_number(" align ", static_cast<int64_t>(block.getAlignment().value()));
      listing_.end_line();
      for (const llvm::MachineInstr& instruction : block.instrs())
        if (is_listed(instruction)) list_instruction(instruction);
    }
    if (const llvm::MachineJumpTableInfo* tables = function_.getJumpTableInfo()) {
      for (const llvm::MachineJumpTableEntry& table : tables->getJumpTables()) {
        listing_.put("jump table:");
        for (const llvm::MachineBasicBlock* target : table.MBBs) {
          listing_.put(" ");
          put_block(*target);
        }
        listing_.end_line();
      }
    }
  }

 private:
  void list_instruction(const llvm::MachineInstr& instruction) {
    new_registers_ = 0;
    listing_.put("  ");
    const unsigned definitions = std::min(instruction.getNumExplicitDefs(), instruction.getNumOperands());
    for (const llvm::MachineOperand& operand :
         llvm::make_range(instruction.operands_begin(), instruction.operands_begin() + definitions)) {
      put_operand(operand);
      listing_.put(" = ");
    }
    listing_.put(listing_.keep(function_.getSubtarget().getInstrInfo()->getName(instruction.getOpcode())));
    Piece separator = " ";
    for (const llvm::MachineOperand& operand : llvm::drop_begin(instruction.operands(), definitions)) {
      const bool only_liveness = operand.isReg() && operand.isImplicit();
      if (only_liveness || operand.isMetadata()) continue;
      listing_.put(std::exchange(separator, Piece(", ")));
      put_operand(operand);
    }
    listing_.end_line();
  }

  void put_operand(const llvm::MachineOperand& operand) {
    using Operand = llvm::MachineOperand;
    switch (operand.getType()) {
      case Operand::MO_Register: return put_register(operand);
      case Operand::MO_Immediate: return listing_.put_number(operand.getImm());
      case Operand::MO_CImmediate: return listing_.put(operands_.constant(*operand.getCImm()));
      case Operand::MO_FPImmediate: return listing_.put(operands_.constant(*operand.getFPImm()));
      case Operand::MO_MachineBasicBlock: return put_block(*operand.getMBB());
      case Operand::MO_FrameIndex: return put_number("stack.", operand.getIndex());
      case Operand::MO_JumpTableIndex: return put_number("jump-table.", operand.getIndex());
      case Operand::MO_Predicate: return put_number("predicate.", operand.getPredicate());
      case Operand::MO_IntrinsicID:
        return listing_.put(listing_.keep(llvm::Intrinsic::getBaseName(operand.getIntrinsicID())));
      case Operand::MO_RegisterMask: return listing_.put("clobbers");
      case Operand::MO_MCSymbol: return listing_.put("label");
      case Operand::MO_ShuffleMask:
        for (const int lane : operand.getShuffleMask()) put_number(" ", lane);
        return;
      case Operand::MO_ConstantPoolIndex: put_pooled(operand.getIndex()); break;
      case Operand::MO_GlobalAddress: listing_.put(operands_.constant(*operand.getGlobal())); break;
      case Operand::MO_BlockAddress: listing_.put(operands_.constant(*operand.getBlockAddress())); break;
      case Operand::MO_ExternalSymbol: listing_.put(listing_.keep("&" + quoted_name(operand.getSymbolName()))); break;
      default: return listing_.put("other");
    }
    if (operand.getOffset() != 0) put_number(" + ", operand.getOffset());
  }

  void put_pooled(int index) {
    const auto& pool = function_.getConstantPool()->getConstants();
    if (static_cast<size_t>(index) < pool.size() && !pool[index].isMachineConstantPoolEntry())
      listing_.put(operands_.constant(*pool[index].Val.ConstVal));
    else
      put_number("pool.", index);
  }

  // A virtual register is named after the line that first mentions it.
  void put_register(const llvm::MachineOperand& operand) {
    const llvm::Register reg = operand.getReg();
    const llvm::TargetRegisterInfo& registers = *function_.getSubtarget().getRegisterInfo();
    if (reg.isVirtual()) {
      const auto [first, added] = first_mentions_.try_emplace(reg.id(), listing_.line_number(), new_registers_);
      if (added) ++new_registers_;
      listing_.put_local(first->second.first);
      if (first->second.second > 0) put_number(".", first->second.second);
    } else {
      listing_.put("$");
      listing_.put(reg.isValid() ? listing_.keep(registers.getName(reg.asMCReg())) : Piece("none"));
    }
    if (operand.getSubReg() == 0) return;
    listing_.put(":");
    listing_.put(listing_.keep(registers.getSubRegIndexName(operand.getSubReg())));
  }

  void put_block(const llvm::MachineBasicBlock& block) {
    const auto number = static_cast<size_t>(block.getNumber());
    listing_.put_local(number < block_lines_.size() ? block_lines_[number] : 0);
  }

  void put_number(Piece label, int64_t number) {
    listing_.put(label);
    listing_.put_number(number);
  }

  Listing& listing_;
  CanonicalOperands& operands_;
  const llvm::MachineFunction& function_;
  std::vector<uint32_t> block_lines_;
  llvm::DenseMap<unsigned, std::pair<uint32_t, uint32_t>> first_mentions_;
  uint32_t new_registers_ = 0;
};

}  // namespace

Digest list_machine_function(CanonicalIr& canonical, const llvm::MachineFunction& function, Listing::Lines* lines) {
  canonical.listing().begin(lines);
  MachineLister(canonical, function).list();
  return canonical.listing().digest();
}

}  // namespace pipediff
