#include <gtest/gtest.h>
#include <llvm/AsmParser/Parser.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/SourceMgr.h>
#include <rapidcheck/gtest.h>

#include <random>

#include "module_with_choices.h"
#include "worker/canonical_ir.h"

namespace pipediff {
namespace {

struct Parsed {
  explicit Parsed(const std::string& text) {
    llvm::SMDiagnostic problem;
    module = llvm::parseAssemblyString(text, problem, context);
    if (!module) throw std::invalid_argument((problem.getMessage() + ": " + problem.getLineContents()).str());
  }

  llvm::LLVMContext context;
  std::unique_ptr<llvm::Module> module;
};

/// Of all that a module defines and declares, in no particular order.
struct Canonical {
  std::multiset<std::array<uint64_t, 4>> digests;
  std::multiset<std::string> texts;
};

Canonical canonical(const std::string& text, Ignored ignored = {}) {
  const Parsed parsed(text);
  CanonicalIr lister(ignored);
  Canonical result;
  const auto add = [&](const auto& entity) {
    Listing::Lines lines;
    const Digest digest = lister.list(entity, &lines);
    result.digests.insert({digest.code, digest.flags, digest.attributes, digest.metadata});
    result.texts.insert(lister.listing().text(lines));
  };
  for (const llvm::GlobalValue& global : parsed.module->global_values())
    if (!global.getName().starts_with("llvm.")) add(global);
  add(*parsed.module);
  return result;
}

struct Choice {
  std::string before;
  char kind = 0;
  llvm::SmallVector<llvm::StringRef> alternatives;
};

class Choices {
 public:
  using Picks = std::vector<size_t>;

  Choices() {
    llvm::StringRef rest = module_with_choices;
    while (rest.contains('`')) {
      const auto [before, after] = rest.split('`');
      Choice& choice = all.emplace_back(Choice{lengthened(before), after.front()});
      after.split('`').first.drop_front(2).split(choice.alternatives, '|');
      rest = after.split('`').second;
    }
    ending_ = rest;
  }

  std::string text(const Picks& picks) const {
    std::string text;
    for (size_t i = 0; i < all.size(); ++i) text += all[i].before + all[i].alternatives[picks[i]].str();
    return text + ending_;
  }

  Picks random_picks() const {
    Picks picks;
    for (const Choice& choice : all) picks.push_back(number_below(choice.alternatives.size()));
    return picks;
  }

  static size_t number_below(size_t end) { return *rc::gen::resize(100, rc::gen::inRange<size_t>(0, end)); }

  std::vector<Choice> all;

 private:
  /// Constants too long to print in full must still be hashed in full.
  static std::string lengthened(llvm::StringRef part) {
    for (const auto& [word, element] :
         {std::pair("REPEATED", "i32 5, "), std::pair("ADDRESSES", "i64 ptrtoint (ptr @seen to i64), ")}) {
      if (!part.contains(word)) continue;
      std::string text = part.split(word).first.str();
      for (int i = 1; i < 600; ++i) text += element;
      return text + part.split(word).second.str();
    }
    return part.str();
  }

  std::string ending_;
};

/// Calls `check(choice, one, other)` for the modules of every two alternatives of every choice.
template <class Check>
void for_each_change(Ignored ignored, Check check) {
  const Choices choices;
  for (size_t i = 0; i < choices.all.size(); ++i) {
    const Choice& choice = choices.all[i];
    Choices::Picks picks(choices.all.size());
    std::vector<Canonical> earlier;
    for (; picks[i] < choice.alternatives.size(); ++picks[i]) {
      Canonical next = canonical(choices.text(picks), ignored);
      for (size_t j = 0; j < earlier.size(); ++j) {
        SCOPED_TRACE(("'" + choice.alternatives[j] + "' or '" + choice.alternatives[picks[i]] + "'").str());
        check(choice, earlier[j], next);
      }
      earlier.push_back(std::move(next));
    }
  }
}

/// Shuffling the globals also renumbers the metadata and the attribute groups.
std::string renamed_and_shuffled(const std::string& text, uint32_t seed) {
  std::mt19937 random(seed);
  const auto new_name = [&] { return random() % 3 == 0 ? "" : "é " + std::to_string(random() % 50); };
  const Parsed parsed(text);
  llvm::Module& module = *parsed.module;
  for (llvm::StructType* type : module.getIdentifiedStructTypes()) type->setName(new_name());
  for (const char* constant : {"first", "second", "third"}) module.getNamedValue(constant)->setName(new_name());
  for (llvm::Function& function : module) {
    for (llvm::Argument& argument : function.args()) argument.setName(new_name());
    for (llvm::BasicBlock& block : function) {
      block.setName(new_name());
      for (llvm::Instruction& instruction : block)
        if (!instruction.getType()->isVoidTy()) instruction.setName(new_name());
    }
  }
  const auto shuffled = [&](auto&& range) {
    auto pointers = llvm::to_vector(llvm::make_pointer_range(range));
    std::ranges::shuffle(pointers, random);
    return pointers;
  };
  for (llvm::Function* function : shuffled(module.functions())) {
    function->removeFromParent();
    module.getFunctionList().push_back(function);
  }
  for (llvm::GlobalVariable* variable : shuffled(module.globals())) {
    variable->removeFromParent();
    module.insertGlobalVariable(variable);
  }
  std::string printed;
  llvm::raw_string_ostream(printed) << module;
  return printed;
}

TEST(CanonicalIr, EveryChangeShowsInTheHashAndInTheText) {
  for_each_change({}, [](const Choice&, const Canonical& one, const Canonical& other) {
    EXPECT_TRUE(one.digests != other.digests);
    EXPECT_TRUE(one.texts != other.texts);
  });
}

TEST(CanonicalIr, IgnoringAKindHidesItAndNothingElse) {
  for (const char kind : {'f', 'a', 'm'}) {
    for_each_change({.flags = kind == 'f', .attributes = kind == 'a', .metadata = kind == 'm'},
                    [&](const Choice& choice, const Canonical& one, const Canonical& other) {
                      EXPECT_EQ(one.digests == other.digests, choice.kind == kind) << kind;
                      EXPECT_EQ(one.texts == other.texts, choice.kind == kind) << kind;
                    });
  }
}

RC_GTEST_PROP(CanonicalIr, OneChangeShowsWhateverSurroundsIt, ()) {
  const Choices choices;
  Choices::Picks picks = choices.random_picks();
  const Canonical before = canonical(choices.text(picks));
  const size_t changed = Choices::number_below(picks.size());
  const size_t count = choices.all[changed].alternatives.size();
  picks[changed] = (picks[changed] + 1 + Choices::number_below(count - 1)) % count;
  const Canonical after = canonical(choices.text(picks));
  RC_ASSERT(before.digests != after.digests);
  RC_ASSERT(before.texts != after.texts);
}

RC_GTEST_PROP(CanonicalIr, RenamingChangesNeitherHashNorText, (uint32_t seed)) {
  const Choices choices;
  const std::string text = choices.text(choices.random_picks());
  const Canonical before = canonical(text);
  const Canonical after = canonical(renamed_and_shuffled(text, seed));
  RC_ASSERT(before.texts == after.texts);
  RC_ASSERT(before.digests == after.digests);
}

TEST(CanonicalIr, NumbersALocalAfterItsLineAndLeavesOutProbes) {
  EXPECT_EQ(canonical(R"(
    define i8 @f(i8 %x) {
    start:
      call void @llvm.pseudoprobe(i64 1, i64 1, i32 0, i64 -1)
      %twice = add nsw i8 %x, %x
      ret i8 %twice
    })")
                .texts.count("define i8 @f(i8 %arg0)\n"
                             "    attributes:\n"
                             "%2:\n"
                             "  %3 = add nsw i8 %arg0, %arg0\n"
                             "  ret i8 %3\n"),
            1);
}

TEST(CanonicalIr, TheNamesOfAliasScopesAreComments) {
  const auto with_scope = [](const std::string& name) {
    return canonical(R"(define void @f(ptr %p) { store i8 0, ptr %p, !noalias !{!0}  ret void }
                        !1 = distinct !{!1}
                        !0 = distinct !{!0, !1, !")" +
                     name + "\"}");
  };
  EXPECT_EQ(with_scope("f: %a").digests, with_scope("f: argument 0").digests);
}

}  // namespace
}  // namespace pipediff
