"""A failure of LLVM is one module's result."""
import pytest

from support import PLUGIN, PROGRAM, by_name, case, functions, run

STOCK = f"O2 {PLUGIN}"


@pytest.fixture
def corpus(pipediff):
    pipediff.write("corpus/bad.ll", functions("before", "victim", "after"))
    pipediff.write("corpus/good.ll", functions("bystander"))
    return "corpus"


@pytest.mark.parametrize("measure", ["none", "time"])
@pytest.mark.parametrize("culprit, status", [
    ("crash", "crash"), ("hang", "hang"), ("sleep", "hang"), ("eat-memory", "out-of-memory"), ("break-ir", "broken")])
def test_it_names_side_pass_and_function_and_the_others_go_on(pipediff, corpus, culprit, status, measure):
    limit = ("--timeout", "1") if status == "hang" else ("--memory", "300")
    comparison = pipediff.ab(corpus, "-b", STOCK, "-c", f"+after=gvn@1:{culprit}<victim>", *limit, "--runs", 2,
                             "--budget", "time=none", measure=measure, status=1)
    bad, good = comparison["modules"]
    assert (bad["status"], good["status"], comparison["verdict"]) == (status, "same", "regressed")
    failure = bad["failure"]
    assert (failure["side"], failure["pass"], failure["function"]) == ("candidate", culprit, "victim")
    assert [(each["kind"], each["module"]) for each in comparison["regressions"]] == [("failure", "bad.ll")]
    assert bad["counts"] == {}
    assert all(word in pipediff.screen for word in ("bad.ll", status, culprit, "victim"))


@pytest.mark.parametrize("baseline, candidate, side", [
    (f"{STOCK} after=gvn@1:crash<victim>", "O2", "baseline"),
    (f"{STOCK} after=gvn@1:crash<victim>", "+probes", "both"),
    (f"{STOCK} before=sroa@1:crash<victim>", "+drop=licm@last", "both"),
], ids=["baseline", "both", "shared prefix"])
def test_a_failure_that_the_baseline_has_is_no_regression(pipediff, corpus, baseline, candidate, side):
    comparison = pipediff.ab(corpus, "-b", baseline, "-c", candidate, status=0)
    bad = by_name(comparison["modules"])["bad.ll"]
    assert (bad["status"], bad["failure"]["side"], bad["failure"]["pass"]) == ("crash", side, "crash")
    assert (comparison["verdict"], comparison["regressions"]) == ("changed", [])


def test_one_candidates_failure_spares_the_others(pipediff, corpus):
    report = pipediff.report("ab", corpus, "-b", STOCK, "-c", "+after=gvn@1:crash", "-c", "+probes", "--runs", 1,
                             status=1)
    crashed, spared = report["comparisons"]
    assert [module["status"] for module in crashed["modules"]] == ["crash", "crash"]
    assert [module["status"] for module in spared["modules"]] == ["same", "same"]
    assert "time" not in crashed and "time" in spared


@pytest.mark.parametrize("candidate, options", [
    ("break-ir<victim>,verify", []),
    ("break-ir<victim>,crash<after>", []),
    ("break-ir<victim> -verify-each", []),
    ("break-ir<victim>", ["--codegen"]),
    ("break-ir<victim>", ["--blame"]),
])
def test_invalid_ir_names_its_maker_and_not_what_trips_over_it(pipediff, corpus, candidate, options):
    module = pipediff.module("corpus/bad.ll", "-b", "none", "-c", f"{candidate} {PLUGIN}", *options, status=1)
    assert (module["status"], module["failure"]["pass"]) == ("broken", "break-ir")
    assert "does not dominate" in module["failure"]["message"]


def test_invalid_ir_from_the_code_generator_names_its_pass(pipediff):
    module = pipediff.module(case("broken-indirectbr-expand"), "-b", "none", "-c", "none", "--codegen")
    failure = module["failure"]
    assert (module["status"], failure["side"]) == ("broken", "both")
    assert (failure["pass"], failure["function"]) == ("indirectbr-expand", "dispatch")


def test_a_fatal_error_of_the_code_generator_has_its_pass_and_function(pipediff):
    source = pipediff.write("a.ll", functions("bystander") + """
        define void @foreign() {
          call void @llvm.aarch64.clrex()
          ret void
        }""")
    module = pipediff.module(source, "-b", "O2 -mtriple=aarch64-linux-gnu", "-c", "O2 -mtriple=x86_64-linux-gnu",
                             "--codegen", status=1)
    assert (module["status"], module["failure"]["function"]) == ("crash", "foreign")
    assert module["failure"]["pass"] == "x86-isel"
    assert "Cannot select" in module["failure"]["message"]


def test_an_error_that_llc_would_exit_on_is_a_failure(pipediff):
    source = pipediff.write("a.ll", """
        define void @f() {
          call void asm sideeffect "", "{xmm99}"(i32 0)
          ret void
        }""")
    module = pipediff.module(source, "-b", "O2 -mtriple=x86_64-linux-gnu", "-c", "+probes", "--codegen")
    assert module["failure"]["side"] == "both"
    assert "xmm99" in module["failure"]["message"]


def test_a_failure_is_not_cached(pipediff, corpus):
    arguments = ("corpus/bad.ll", "-b", STOCK, "-c", "+before=sroa@1:record<log>,crash<victim>")
    pipediff.module(*arguments, status=1)
    (pipediff.folder / "log").unlink()
    pipediff.module(*arguments, status=1)
    assert (pipediff.folder / "log").exists()


def test_a_caller_that_ignores_its_children_hides_no_exit_status(corpus):
    screen = run("env", "--ignore-signal=CHLD", PROGRAM, "ab", corpus, "-b", STOCK, "-c", "+after=gvn@1:crash<victim>",
                 "--measure=none", status=1).stdout
    assert "Segmentation fault" in screen


@pytest.mark.parametrize("mebibytes", range(12, 28, 2))
def test_a_tight_limit_on_memory_accuses_neither_of_two_equal_sides(pipediff, mebibytes):
    module = pipediff.write("a.ll", functions("f"))
    screen = pipediff("ab", module, "-b", "O2", "-c", "+after=rel-lookup-table-converter:no-op-module",
                      "--measure=none", "--memory", mebibytes).stdout
    assert screen.startswith("SAME") or "out-of-memory (both sides)" in screen


def test_printed_ir_does_not_make_a_crash_a_lack_of_memory(pipediff):
    module = pipediff.write("a.ll", functions("victim") + '@text = constant [29 x i8] c"std::bad_alloc: out of memory"')
    assert pipediff.module(module, "-b", "none", "-c", f"print,function(crash) {PLUGIN}", status=1)["status"] == "crash"
