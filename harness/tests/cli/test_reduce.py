"""Reduction, and its lit tests under the real lit and FileCheck."""
import re
import sys
from collections import Counter
from pathlib import Path

import pytest

from support import LATE_LICM, PLUGIN, PROBES, PROGRAM, by_name, case, functions, run

TOOLS = Path(run("llvm-config-22", "--bindir").stdout.strip())
LIT_CONFIGURATION = f"""
import lit.formats
config.name = "reduced"
config.suffixes = [".ll"]
config.test_format = lit.formats.ShTest()
config.environment["PATH"] = "{TOOLS}:{PROGRAM.parent}:" + config.environment["PATH"]
"""


def lit(test):
    """PASS, FAIL, XFAIL or XPASS."""
    (Path(test).parent / "lit.cfg").write_text(LIT_CONFIGURATION)
    output = run(sys.executable, TOOLS / "lit", "-a", test, status=None).stdout
    print(output)
    return re.search(r"^([A-Z]+): reduced", output, re.MULTILINE)[1]


def padded(pipediff, name):
    return pipediff.write("padded.ll", case(name).read_text() + functions("padding", "more_padding"))


@pytest.mark.parametrize("name, sides, culprit", [
    ("probe-branch-merge", PROBES, "simplifycfg"),
    ("probe-tail-call", (*PROBES, "--codegen"), "codegenprepare"),
    ("late-licm-hoists", LATE_LICM, "licm"),
], ids=["ir", "codegen", "edited"])
def test_a_difference_keeps_its_pass_and_gets_a_lit_test(pipediff, name, sides, culprit):
    summary = pipediff("reduce", padded(pipediff, name), *sides, "-o", "small.ll").stdout
    after, before = map(int, re.search(r"(\d+) of (\d+) instructions", summary).groups())
    assert after < before and after <= 30
    assert "padding" not in Path("small.ll").read_text()
    assert [each["first_pass"] for each in pipediff.module("small.ll", *sides, "--blame")["functions"]] == [culprit]
    assert re.search(r"baseline: +opt .*\n +candidate: +opt ", summary)
    assert lit("small.test.ll") == "PASS"

    # Checks that both sides satisfy would show nothing.
    test = Path("small.test.ll").read_text()
    crossed = [test.replace("prefix=BASELINE", "prefix=CANDIDATE"), test.replace("prefix=CANDIDATE", "prefix=BASELINE")]
    assert any(lit(pipediff.write("crossed.ll", text)) == "FAIL" for text in crossed)


@pytest.mark.parametrize("name, sides, status, culprit", [
    ("broken-probe-musttail", PROBES, "broken", "pseudo-probe"),
    ("hang-probe-invoke-cycle", (*PROBES, "--timeout", 0.1), "hang", "pseudo-probe"),
    ("late-licm-noop", ("-b", "none", "-c", f"crash<normalise> {PLUGIN}"), "crash", "crash"),
], ids=["broken", "hang", "crash"])
def test_a_failure_keeps_its_kind_and_pass(pipediff, name, sides, status, culprit):
    pipediff("reduce", padded(pipediff, name), *sides, "-o", "small.ll")
    assert "padding" not in Path("small.ll").read_text()
    module = pipediff.module("small.ll", *sides, status=1)
    assert (module["status"], module["failure"]["pass"]) == (status, culprit)
    assert lit("small.test.ll") == "XFAIL"


def test_a_slow_pass_stays_slow(pipediff):
    pipediff.write("a.ll", functions(*"abcdefgh"))
    sides = ("-b", "none", "-c", f"burn<50000000> {PLUGIN}")
    assert "burn is slow" in pipediff("reduce", "a.ll", *sides, "--slow", "-o", "small.ll").stdout
    assert 1 <= Path("small.ll").read_text().count("define") < 8
    assert "nothing to reduce" in pipediff.error("reduce", "a.ll", *sides, "--slow=false", "-o", "other.ll")
    assert lit("small.test.ll") == "PASS"


def test_findings_reduces_an_example_of_each(pipediff):
    pipediff.write("corpus/a.ll", functions("combined"))
    pipediff.write("corpus/b.ll", "define void @marked() {\n  ret void\n}")
    pipediff.write("corpus/c.ll", "define void @victim() {\n  ret void\n}")
    sides = ("-b", "none", "-c", f"instcombine,sneak<marked>,crash<victim> {PLUGIN}")
    pipediff("reduce", "corpus", *sides, "--findings", "-o", "small")
    results = {test.name.split("-")[0]: lit(test) for test in Path("small").glob("*.test.ll")}
    assert results == {"instcombine": "PASS", "sneak": "PASS", "crash": "XFAIL"}


def test_a_function_can_be_chosen(pipediff):
    pipediff.write("a.ll", functions("first", "second"))
    sides = ("-b", "none", "-c", "instcombine")
    pipediff("reduce", "a.ll", *sides, "-f", "second", "-o", "small.ll")
    assert list(by_name(pipediff.module("small.ll", *sides)["functions"])) == ["second"]
    assert "'second'" in pipediff.error("reduce", "a.ll", *sides, "-f", "secnd", "-o", "small.ll")


def test_it_refuses_what_cannot_be_reduced(pipediff):
    source = pipediff.write("a.ll", functions("f"))
    assert "nothing to reduce" in pipediff.error("reduce", source, *PROBES, "-o", "small.ll")
    assert "names the input" in pipediff.error("reduce", source, "-c", "none", "-o", "a.ll")
    assert source.read_text() == functions("f")
    assert not Path("small.ll").exists()


def test_a_difference_that_needs_local_linkage_is_cut_out_with_it(pipediff):
    """Only a function that is local gets the bonus for its last call, and llvm-extract leaves none local."""
    pipediff.write("a.ll", functions(*(f"padding{i}" for i in range(20))) + """
declare void @effect()
define internal void @once() {
  call void @effect()
  call void @effect()
  call void @effect()
  ret void
}
define void @caller() {
  call void @once()
  ret void
}
""")
    sides = ("-b", f"function(record<seen>) {PLUGIN} -inline-threshold=-1000",
             "-c", f"function(record<seen>),cgscc(inline) {PLUGIN} -inline-threshold=-1000")
    pipediff("ab", "a.ll", *sides, "--blame", "--measure=none", "--no-cache")
    in_comparison = Path("seen").read_text().count("padding")
    Path("seen").unlink()
    pipediff("reduce", "a.ll", *sides, "-f", "caller", "-o", "small.ll")
    assert Path("seen").read_text().count("padding") == in_comparison, "no trial had the whole module"
    assert "define internal void @once" in Path("small.ll").read_text()
    assert lit("small.test.ll") == "PASS"


def test_a_reduction_without_the_time_for_a_trial_that_shows_it_says_so(pipediff):
    pipediff.write("a.ll", "define internal void @unused() {\n  ret void\n}\n" + functions("f"))
    message = pipediff.error("reduce", "a.ll", "-b", "none", "-c", "globaldce", "--seconds", "0.001", "-o", "small.ll")
    assert "Raise --seconds" in message and not Path("small.ll").exists()


def reduced(pipediff, passes):
    pipediff("reduce", case("late-licm-hoists"), "-b", "none", "-c", f"{passes} {PLUGIN}", "-o", "small.ll")
    return Path("small.ll").read_text()


def test_trials_share_workers(pipediff):
    reduced(pipediff, "note-process<processes>,instcombine")
    assert max(Counter(Path("processes").read_text().split()).values()) > 10


@pytest.mark.parametrize("passes", ["mark-first", "die-if-used,sneak"])
def test_state_that_outlives_a_module_changes_no_result(pipediff, passes):
    assert reduced(pipediff, passes) == reduced(pipediff, "sneak")


def test_a_trial_that_hangs_does_not_use_up_the_time(pipediff):
    pipediff.write("a.ll", "declare void @effect()\ndefine void @f() {\n  call void @effect()\n  ret void\n}")
    summary = pipediff("reduce", "a.ll", "-b", "none", "-c", f"hang-if-alone,sneak {PLUGIN}", "--timeout", 1000,
                       "--seconds", 60, "-o", "small.ll").stdout
    assert "1 of 2 instructions" in summary and "--seconds" not in summary
