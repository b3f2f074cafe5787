#include "worker/observe.h"

#include <llvm/ADT/StringSet.h>
#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/BranchProbabilityInfo.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Target/TargetMachine.h>

#include "worker/canonical_ir.h"

namespace pipediff {
namespace {

constexpr int branch_cost = 3;

bool uses_vectors(const llvm::Instruction& instruction) {
  return instruction.getType()->isVectorTy() ||
         llvm::any_of(instruction.operand_values(),
                      [](const llvm::Value* value) { return value->getType()->isVectorTy(); });
}

bool touched_by_vectoriser(const llvm::Loop& loop) {
  return llvm::getBooleanLoopAttribute(&loop, "llvm.loop.isvectorized");
}

bool has_vectors(const llvm::Loop& loop) {
  return llvm::any_of(loop.blocks(), [](const llvm::BasicBlock* block) { return llvm::any_of(*block, uses_vectors); });
}

// The vectoriser marks the scalar remainder too, and may add a second vector loop as an epilogue.
void count_loops(const llvm::LoopInfo& loops, IrFunction& counts) {
  for (const llvm::Loop* loop : loops.getLoopsInPreorder()) {
    if (!loop->isInnermost() || loop->getHeader()->getName().starts_with("vec.epilog")) continue;
    if (!touched_by_vectoriser(*loop))
      ++counts.scalar_loops;
    else if (has_vectors(*loop))
      ++counts.vector_loops;
  }
}

// Without a profile LLVM assumes one trip count for every loop, which would make vectorising look like a loss.
// This gives the part of that count which a vector loop, or its remainder, is taken to run.
double share_of_trips(const llvm::Loop& loop) {
  using namespace llvm::PatternMatch;
  constexpr double remainder_share = 1.0 / 8;
  if (!touched_by_vectoriser(loop)) return 1;
  const llvm::ICmpInst* exit_test = loop.getLatchCmpInst();
  const llvm::APInt* step = nullptr;
  const bool has_step = exit_test != nullptr && match(exit_test->getOperand(0), m_Add(m_Value(), m_APInt(step)));
  return has_step && step->abs().ugt(1) ? 1 / step->abs().roundToDouble() : remainder_share;
}

using OpcodeCounts = std::array<int64_t, llvm::Instruction::OtherOpsEnd>;

void count_block(const llvm::BasicBlock& block, double frequency, const llvm::TargetTransformInfo& costs,
                 IrFunction& counts, OpcodeCounts& opcodes) {
  llvm::InstructionCost cost = 0;
  for (const llvm::Instruction& instruction : block) {
    if (is_invisible(instruction)) continue;
    ++counts.instructions;
    ++opcodes[instruction.getOpcode()];
    if (uses_vectors(instruction)) ++counts.vector_instructions;
    const auto own = costs.getInstructionCost(&instruction, llvm::TargetTransformInfo::TCK_RecipThroughput);
    cost += own.isValid() && own >= 0 ? own : 1;
    // Targets take every branch to be free, which would make each lost select or lookup table a gain.
    if (const unsigned ways = instruction.isTerminator() ? instruction.getNumSuccessors() : 0;
        ways > 1 && !llvm::isa<llvm::CallBase>(instruction))
      cost += branch_cost * llvm::Log2_32_Ceil(ways);
  }
  cost.map([&](int64_t value) {
    counts.weighted_cost += frequency * static_cast<double>(value);
    return value;
  });
}

IrFunction count_function(llvm::Function& function, const llvm::TargetMachine* target, OpcodeCounts& opcodes) {
  const llvm::TargetTransformInfo costs = target != nullptr ? target->getTargetTransformInfo(function)
                                                            : llvm::TargetTransformInfo(function.getDataLayout());
  IrFunction counts;
  if (function.size() == 1) {
    count_block(function.front(), 1, costs, counts, opcodes);
    return counts;
  }
  llvm::DominatorTree dominators(function);
  const llvm::LoopInfo loops(dominators);
  const llvm::BranchProbabilityInfo probabilities(function, loops, nullptr, &dominators);
  const llvm::BlockFrequencyInfo frequencies(function, probabilities, loops);
  const auto entry = static_cast<double>(frequencies.getEntryFreq().getFrequency());
  for (const llvm::BasicBlock& block : function) {
    double frequency = static_cast<double>(frequencies.getBlockFreq(&block).getFrequency()) / entry;
    if (const llvm::Loop* loop = loops.getLoopFor(&block); loop != nullptr && !function.hasProfileData())
      frequency *= share_of_trips(*loop);
    count_block(block, frequency, costs, counts, opcodes);
  }
  count_loops(loops, counts);
  return counts;
}

void find_promotions(const llvm::Function& function, const std::string& name, IrObservation& observation) {
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    const auto* test = llvm::dyn_cast<llvm::ICmpInst>(&instruction);
    const auto* target =
        test != nullptr && test->isEquality() ? llvm::dyn_cast<llvm::Function>(test->getOperand(1)) : nullptr;
    const auto calls = [&](const llvm::Value* callee, bool unweighted) {
      return llvm::any_of(callee->users(), [&](const llvm::User* user) {
        const auto* call = llvm::dyn_cast<llvm::CallBase>(user);
        return call != nullptr && call->getCalledOperand() == callee && call->getFunction() == &function &&
               (!unweighted || (!call->hasMetadata(llvm::LLVMContext::MD_prof) &&
                                llvm::is_contained(llvm::predecessors(call->getParent()), test->getParent())));
      });
    };
    if (target == nullptr || llvm::isa<llvm::Constant>(test->getOperand(0)) || !calls(test->getOperand(0), false))
      continue;
    observation.promotions.push_back({name, without_promotion_suffix(target->getName()).str()});
    if (calls(target, true)) observation.unweighted_promotions.push_back(observation.promotions.back());
  }
}

// An intrinsic's declaration is fixed by LLVM, and its uses show in the functions.
bool is_intrinsic(const llvm::GlobalValue& global) {
  const auto* function = llvm::dyn_cast<llvm::Function>(&global);
  return function != nullptr && function->isIntrinsic();
}

}  // namespace

std::optional<Broken> verify(const llvm::Function& function) {
  Broken broken{.function = function.getName().str()};
  llvm::raw_string_ostream stream(broken.message);
  if (!function.isDeclaration() && llvm::verifyFunction(function, &stream)) return broken;
  return std::nullopt;
}

std::optional<Broken> verify(const llvm::Module& module) {
  if (!llvm::verifyModule(module)) return std::nullopt;
  for (const llvm::Function& function : module)
    if (auto broken = verify(function)) return broken;
  Broken broken;
  llvm::raw_string_ostream stream(broken.message);
  llvm::verifyModule(module, &stream);
  return broken;
}

IrObservation observe_ir(llvm::Module& module, const llvm::TargetMachine* target, Ignored ignored) {
  CanonicalIr canonical(ignored);
  IrObservation observation;
  OpcodeCounts opcodes{};
  std::map<std::string_view, int> copies;
  for (llvm::GlobalValue& global : module.global_values()) {
    if (is_intrinsic(global)) continue;
    const std::string name = canonical.operands().name(global);
    if (auto* function = llvm::dyn_cast<llvm::Function>(&global); function != nullptr && !function->isDeclaration()) {
      IrFunction& counts = observation.functions[name] = count_function(*function, target, opcodes);
      counts.digest = canonical.list(global);
      if (module.getProfileSummary(false) != nullptr) find_promotions(*function, name, observation);
    } else if (canonical.operands().is_anonymous(global)) {
      const Piece content = canonical.operands().constant(global);
      const std::string key =
          "<constant " + std::to_string(content.hash) + " " + std::to_string(++copies[content.text]) + ">";
      observation.globals[key] = {global.hasName() ? name : std::string(content.text.substr(1)),
                                  canonical.list(global)};
    } else {
      observation.globals[name] = {name, canonical.list(global)};
    }
  }
  observation.globals[std::string(module_entity)] = {std::string(module_entity), canonical.list(module)};
  for (const auto [opcode, count] : llvm::enumerate(opcodes))
    if (count > 0) observation.opcodes[llvm::Instruction::getOpcodeName(opcode)] = count;
  return observation;
}

Listings list_entities(const llvm::Module& module, const std::vector<std::string>& names, Ignored ignored) {
  CanonicalIr canonical(ignored);
  llvm::StringSet<> wanted;
  for (const std::string& name : names) wanted.insert(name);
  Listings listings;
  const auto list = [&](const std::string& name, const auto& entity) {
    if (!wanted.contains(name)) return;
    Listing::Lines lines;
    canonical.list(entity, &lines);
    listings[name] = canonical.listing().text(lines);
  };
  for (const llvm::GlobalValue& global : module.global_values()) {
    // Without its suffix, another module's promoted static may have the name of one that is defined here.
    if (global.isDeclaration() && listings.contains(canonical.operands().name(global))) continue;
    const bool by_content = !global.hasName() && canonical.operands().is_anonymous(global);
    list(by_content ? std::string(canonical.operands().constant(global).text.substr(1))
                    : canonical.operands().name(global),
         global);
  }
  list(std::string(module_entity), module);
  return listings;
}

}  // namespace pipediff
