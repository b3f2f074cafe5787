"""Sample and instrumentation PGO."""
import re

import pytest

from program_support import C_PROGRAM, train_with_clang, write_program
from support import CASES, by_name, case, front_end, opt, pair, run

PROMOTION = (CASES / "sample-icp-thinlto", "--program")
SAMPLES = f'"sample-use={CASES}/sample-icp-thinlto/sample.prof"'
WAYS = {"function": "apply", "target": "ways"}


def test_sample_icp_thinlto_case(pipediff):
    module = pipediff.module(*PROMOTION, "-b", "O2 lto=thin", "-c", f"+{SAMPLES}")
    (profile,) = module["profiles"]
    assert profile["side"] == "candidate"
    assert (profile["promoted_only_here"], profile["promoted_without_weight"]) == ([WAYS], [])
    assert by_name(module["functions"])["apply"]["counts"]["ir"] == pair(3, 9)
    assert {"module": "caller.c", "function": "ways"} in module["program"]["imports"]["candidate"]
    assert "1 indirect call promoted only there (ways in apply)" in pipediff.screen


def test_nothing_is_promoted_without_the_import(pipediff):
    module = pipediff.module(*PROMOTION, "-b", f"O2 lto=thin {SAMPLES}", "-c", "+-import-instr-limit=0")
    assert [profile["promoted_only_here"] for profile in module["profiles"]] == [[WAYS], []]


def test_a_promoted_call_that_lost_its_weight(pipediff):
    # Built from text, the pass does not know that the profile is a sample profile.
    rebuilt = "+before=post-link/pgo-icall-prom:pgo-icall-prom"
    module = pipediff.module(*PROMOTION, "-b", f"O2 lto=thin {SAMPLES}", "-c", rebuilt)
    assert [profile["promoted_without_weight"] for profile in module["profiles"]] == [[], [WAYS]]
    assert "1 promoted call without !prof (ways in apply)" in pipediff.screen


@pytest.mark.parametrize("training", ["sample-train", "probes sample-train", "pgo-train"])
def test_training_promotes_the_hot_indirect_call(pipediff, training):
    program = write_program(pipediff, C_PROGRAM)
    module = pipediff.module(*program, "-b", "O2 lto=thin", "-c", f"+{training}", "--execute")
    (profile,) = module["profiles"]
    assert WAYS in profile["promoted_only_here"]
    assert profile["use"]["wrong_weights"] == []
    assert module["status"] == "differs"


def test_pgo_indirectbr_single_case(pipediff):
    comparison = pipediff.ab(case("pgo-indirectbr-single"), "-b", "O2", "-c", "+pgo-train", "--blame")
    (module,) = comparison["modules"]
    assert module["profiles"][0]["use"] == {"functions": 2, "matched": 2, "wrong_weights": []}
    assert module["counts"]["ir"] == pair(27, 27)
    assert not any("contradicts" in finding["change"] for finding in comparison["findings"])
    output = pipediff("emit", "O2 pgo-train", case("pgo-indirectbr-single")).stdout
    assert '"branch_weights", i32 15, i32 6, i32 3}' in output


def test_pgo_indirectbr_multiple_case(pipediff):
    comparison = pipediff.ab(case("pgo-indirectbr-multiple"), "-b", "O2", "-c", "+pgo-train")
    wrong = comparison["modules"][0]["profiles"][0]["use"]["wrong_weights"]
    assert wrong == [{"function": "run", "opcode": "indirectbr", "executed": 17, "weights": 0}]
    (finding,) = comparison["findings"]
    assert (finding["pass"], finding["example_function"]) == ("pgo-instr-use", "run")


def test_pipeline_text_pgo_gen_case(pipediff):
    """An edit works on the built pipeline, not on its printed text, which would crash."""
    source = case("pipeline-text-pgo-gen")
    assert pipediff.module(source, "-b", "O2 pgo-gen", "-c", "+drop=annotation-remarks")["status"] == "same"
    assert "@__profc_clamp" in pipediff("emit", "O2 pgo-gen drop=annotation-remarks", source).stdout
    module = pipediff.module(source, "-b", "pgo-instr-gen,instrprof", "-c", "ctx-instr-gen,instrprof", status=1)
    assert (module["status"], module["failure"]["pass"]) == ("crash", "instrprof")


def test_a_stale_profile_says_how_much_matches(pipediff):
    program = write_program(pipediff, C_PROGRAM)
    arguments = (*program, "-b", "O2", "-c", "+pgo-use=" + train_with_clang("clang-22", C_PROGRAM))
    fresh = pipediff.module(*arguments)["profiles"][0]["use"]
    assert fresh["matched"] == fresh["functions"]
    pipediff.write("steps.c", C_PROGRAM["steps.c"].replace("sum += values[i] ^ i;", "if (values[i]) steps[0](sum++);"))
    stale = pipediff.module(*arguments)["profiles"][0]["use"]
    assert stale["matched"] == stale["functions"] - 1
    assert f"profile matches {stale['matched']} of {stale['functions']} functions" in pipediff.screen


def test_a_changed_profile_is_not_answered_from_the_cache(pipediff):
    arguments = (*PROMOTION, "-b", "O2 lto=thin", "-c", "+sample-use=a.prof")
    pipediff.write("a.prof", "apply:20000:10000\n 1: 10000 ways:10000\n")
    assert pipediff.module(*arguments)["profiles"][0]["promoted_only_here"] == [WAYS]
    pipediff.write("a.prof", "apply:20000:10000\n 1: 10000\n")
    assert pipediff.module(*arguments)["profiles"][0]["promoted_only_here"] == []


def test_a_profile_that_matches_nothing_is_an_error(pipediff):
    pipediff.write("other.prof", "stranger:100:10\n 1: 10\n")
    pipediff.write("other.c", "int main(int argc, char **argv) { return argc > 9 ? argv[9][0] : 0; }\n")
    for modifier in ("sample-use=other.prof", "pgo-use=" + train_with_clang("clang-22", ["other.c"])):
        assert "matches no function" in pipediff.error("ab", *PROMOTION, "-c", f"+{modifier}", "--measure", "none")


@pytest.mark.parametrize("modifier", ["pgo-use", "sample-use"])
@pytest.mark.parametrize("content", [None, b"\xff\x00 not a profile\n"])
def test_a_missing_or_corrupt_profile_is_named(pipediff, modifier, content):
    if content:
        pipediff.write("bad.prof", content)
    message = pipediff.error("ab", *PROMOTION, "-c", f"+lto=thin {modifier}=bad.prof")
    assert re.search(r"cannot read.*bad\.prof", message)


@pytest.mark.parametrize("flag, written", [("", "default.profraw"),
                                           ("-profile-file=default_%m.profraw", "default_*_0.profraw")])
def test_pgo_gen_names_its_profile_as_opt_does(pipediff, flag, written):
    module = front_end(pipediff.write("a.c", "int main(void) { return 0; }\n"), "a.ll")
    variant = f"O2 pgo-gen {flag}"
    assert pipediff("emit", variant, module).stdout == opt("default<O2>", module, "-pgo-kind=pgo-instr-gen-pipeline",
                                                           *flag.split())
    pipediff("emit", variant, module, "--program", "--codegen", "-o", "instrumented")
    run("./instrumented")
    assert len(list(pipediff.folder.glob(written))) == 1
