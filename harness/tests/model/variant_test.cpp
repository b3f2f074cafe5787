#include "model/variant.h"

#include <gtest/gtest.h>

#include "model/error.h"

namespace pipediff {
namespace {

using Words = std::vector<std::string>;

testing::AssertionResult is_refused(const std::string& text, std::string_view reason) {
  try {
    parse_variant(text);
    return testing::AssertionFailure() << "it was accepted";
  } catch (const Error& error) {
    return testing::AssertionResult(std::string_view(error.what()).find(reason) != std::string::npos) << error.what();
  }
}

TEST(Variant, WritesOutALevel) {
  EXPECT_EQ(parse_variant("Oz").pipeline, "default<Oz>");
  EXPECT_EQ(parse_variant(" O2 \t probes\n").text, "default<O2> probes");
  EXPECT_EQ(parse_variant("function(sroa,gvn)").pipeline, "function(sroa,gvn)");
  EXPECT_EQ(parse_variant("none").pipeline, "");
}

TEST(Variant, KeepsThePipelinesQuotesInItsText) {
  const Variant variant = parse_variant("\"print<a b>\" probes");
  EXPECT_EQ(parse_variant(variant.text).pipeline, "print<a b>");
}

TEST(Variant, RefusesAFolderThatItsTextCouldNotHold) {
  EXPECT_THROW(parse_variant("O2 plugin=a.so", nullptr, "the \"new\" suite"), Error);
}

TEST(Variant, StartsThePathsOfOptsFlagsAtTheFolderToo) {
  const Variant variant = parse_variant("O2 --load-pass-plugin=a.so -profile-file=p", nullptr, "suite");
  EXPECT_EQ(variant.plugins, Words{"suite/a.so"});
  EXPECT_EQ(variant.profile, "suite/p");
}

TEST(Variant, ReadsModifiers) {
  const Variant variant = parse_variant("O2 probes strip-debug llvm=19 plugin=a.so --unroll-count=2 -verify-each");
  EXPECT_TRUE(variant.probes);
  EXPECT_TRUE(variant.strip_debug);
  EXPECT_EQ(variant.llvm, "19");
  EXPECT_EQ(variant.plugins, Words{"a.so"});
  EXPECT_EQ(variant.flags, (Words{"-unroll-count=2", "-verify-each"}));
}

TEST(Variant, TakesOptsFlagsForModifiers) {
  const Variant variant = parse_variant("O2 -pseudo-probe-for-profiling -load-pass-plugin=a.so");
  EXPECT_TRUE(variant.probes);
  EXPECT_EQ(variant.plugins, Words{"a.so"});
  EXPECT_TRUE(variant.flags.empty());
}

TEST(Variant, ReadsAnchors) {
  const std::vector<Edit> edits = parse_variant("O2 drop=licm before=gvn@2:sroa,dce after=sroa@last:adce").edits;
  ASSERT_EQ(edits.size(), 3);
  EXPECT_EQ(edits[0].anchor.occurrence, Anchor::every);
  EXPECT_EQ(edits[1].kind, EditKind::before);
  EXPECT_EQ(edits[1].anchor.pass, "gvn");
  EXPECT_EQ(edits[1].anchor.occurrence, 2);
  EXPECT_EQ(edits[1].inserted, "sroa,dce");
  EXPECT_EQ(edits[2].anchor.occurrence, Anchor::last);
}

TEST(Variant, ACandidateExtendsItsBaseline) {
  const Variant baseline = parse_variant("O3 late-licm=off -a");
  const Variant candidate = parse_variant("+probes late-licm=outer", &baseline);
  EXPECT_EQ(candidate.text, "default<O3> late-licm=off -a probes late-licm=outer");
  ASSERT_EQ(candidate.edits.size(), 1);
  EXPECT_EQ(candidate.edits[0].kind, EditKind::late_licm_outer);
  EXPECT_TRUE(parse_variant("O1", &baseline).flags.empty());
}

TEST(Variant, ItsTextParsesBackWithPathsAnchored) {
  const Variant variant = parse_variant(R"(O2 plugin="my passes.so" plugin=/b.so llvm=19)", nullptr, "/suite");
  EXPECT_EQ(variant.plugins, (Words{"/suite/my passes.so", "/b.so"}));
  EXPECT_EQ(variant.llvm, "19");
  EXPECT_EQ(parse_variant(variant.text).plugins, variant.plugins);
  EXPECT_EQ(parse_variant(variant.text).text, variant.text);
}

TEST(Variant, TheLastStandardPipelineSetsTheLevel) {
  EXPECT_EQ(optimisation_level(parse_variant("Os")), "Os");
  EXPECT_EQ(optimisation_level(parse_variant("lto-pre-link<O1>,lto<O3>")), "O3");
  EXPECT_EQ(optimisation_level(parse_variant("thinlto<O3>,thinlto-pre-link<O1>")), "O1");
  EXPECT_EQ(optimisation_level(parse_variant("instcombine")), "O2");
}

TEST(Variant, SaysWhatIsWrong) {
  EXPECT_TRUE(is_refused("", "empty"));
  EXPECT_TRUE(is_refused("probes", "write 'O2 probes'"));
  EXPECT_TRUE(is_refused("+probes", "no baseline"));
  EXPECT_TRUE(is_refused("O2 porbes", "did you mean 'probes'"));
  EXPECT_TRUE(is_refused("O2 late-licm=of", "did you mean 'off'"));
  EXPECT_TRUE(is_refused("O2 drop=", "needs a value"));
  EXPECT_TRUE(is_refused("O2 drop=@1", "names no pass"));
  for (const char* occurrence : {"", "0", "-1", "2x", "first", "99999999999"})
    EXPECT_TRUE(is_refused(std::string("O2 drop=licm@") + occurrence, "a number from 1")) << occurrence;
  EXPECT_TRUE(is_refused("O2 after=licm", "after=ANCHOR:TEXT"));
  EXPECT_TRUE(is_refused("O2 plugin=\"a", "not closed"));
  EXPECT_TRUE(is_refused("O2 probes pgo-gen", "turns pseudo probes off"));
  EXPECT_TRUE(is_refused(std::string(1000, '('), "nest at most"));
}

}  // namespace
}  // namespace pipediff
