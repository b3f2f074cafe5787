"""LLVM 19 against 22. The first of these tests to run builds the worker for 19."""
import pytest

from support import SAMPLE, by_name, case, functions, pair, run

# 19 spells the attributes, the constant and the markers otherwise than 22.
SPELLINGS = """
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"
declare void @use(ptr nocapture) memory(read)
define <2 x i32> @f(ptr nocapture %p, <2 x i32> %v) {
  %slot = alloca i32
  call void @llvm.lifetime.start.p0(i64 4, ptr nonnull %slot) nounwind
  call void @use(ptr nocapture %slot) memory(read, argmem: readwrite)
  call void @llvm.lifetime.end.p0(i64 4, ptr %slot)
  %sum = add <2 x i32> %v, <i32 1, i32 1>
  ret <2 x i32> %sum
}
"""


@pytest.mark.parametrize("variant, passes", [("O3", "default<O3>"), ("O2 probes", "pseudo-probe,default<O2>")])
def test_emit_equals_the_older_opt(pipediff, variant, passes):
    source = case("probe-masked-store-vectorize")
    expected = run("opt-19", f"-passes={passes}", "-S", source).stdout
    assert pipediff("emit", f"{variant} llvm=19", source).stdout == expected


def test_a_prefix_names_the_same_llvm_as_its_release(pipediff):
    prefix = run("llvm-config-19", "--prefix").stdout.strip()
    comparison = pipediff.ab(case("probe-transient"), "-b", "O2 llvm=22", "-c", f"O2 llvm={prefix}")
    assert comparison["llvm"] == pair(*(run(f"llvm-config-{n}", "--version").stdout.strip() for n in (22, 19)))


@pytest.mark.parametrize("baseline, candidate", [("llvm=19", "llvm=22"), ("llvm=22", "llvm=19")])
def test_spelling_is_no_difference(pipediff, baseline, candidate):
    module = pipediff.module(pipediff.write("a.ll", SPELLINGS), "-b", f"dce {baseline}", "-c", f"dce {candidate}",
                             "--diffs")
    assert module["status"] == "same", module


def test_blame_works_across_spellings(pipediff):
    pipediff.write("a.ll", SPELLINGS.replace("  ret", "  %dead = mul <2 x i32> %v, %v\n  ret"))
    module = pipediff.module("a.ll", "-b", "sroa llvm=19", "-c", "sroa,dce", "--blame")
    assert [function["first_pass"] for function in module["functions"]] == ["dce"]


def test_every_difference_in_real_code_gets_a_pass(pipediff):
    found = pipediff.module(SAMPLE, "-b", "O2 llvm=19", "-c", "O2", "--blame")["functions"]
    assert len(found) > 10
    assert [function["name"] for function in found if "first_pass" not in function] == []


def test_ignore_hides_what_a_newer_llvm_infers(pipediff):
    arguments = (pipediff.write("a.c", "int f(int* p) { return p[1]; }"), "-b", "O2 llvm=19", "-c", "O2")
    assert "flags" in pipediff.module(*arguments)["functions"][0]["only_differs_in"]
    assert pipediff.module(*arguments, "--ignore", "flags,attributes,metadata")["status"] == "same"


def test_timing_spans_both(pipediff):
    cost = pipediff.ab(case("probe-branch-merge"), "-b", "O2 llvm=19", "-c", "O2", "--runs", 2, "--budget", "time=none",
                       measure="time")["time"]
    combine = by_name(cost["passes"])["instcombine"]
    assert combine["baseline"] > 0 and combine["candidate"] > 0 and "low" in cost["total"]


def test_a_module_that_is_too_new_says_so(pipediff):
    run("opt-22", pipediff.write("a.ll", SPELLINGS), "-o", "new.bc")
    failure = pipediff.module("new.bc", "-c", "+llvm=19", status=2)["failure"]
    assert failure["side"] == "candidate"
    assert all(word in failure["message"] for word in ("too new for LLVM 19", "clang-19", "llvm=22")), failure


def test_a_worker_that_cannot_be_built_says_what_it_needs(pipediff, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(pipediff.folder / "user-cache"))
    pipediff.write("tree/lib/cmake/llvm/LLVMConfig.cmake", "set(LLVM_VERSION_MAJOR 17)")
    message = pipediff.error("ab", pipediff.write("a.ll", functions("f")), "-c", "+llvm=tree")
    assert "cannot be built" in message and "19 or newer" in message and "build.log" in message


def test_the_older_code_generator_shares_one_indirect_jump(pipediff):
    module = pipediff.module(case("version-computed-goto"), "-b", "none", "-c", "+llvm=19", "--codegen", "--blame")
    (function,) = module["functions"]
    assert (module["ir_status"], module["counts"]["machine"]) == ("same", pair(85, 45))
    assert (function["name"], function["stage"], function["first_pass"]) == ("interpret", "codegen", "tailduplication")


@pytest.mark.parametrize("name, passes, status, culprit, function", [
    ("crash-loop-simplifycfg-indirectbr", "loop(loop-simplifycfg)", "crash", "loop-simplifycfg", "resume"),
    ("hang-instcombine-shifts", "O2", "hang", "instcombine", "group_bytes"),
])
def test_only_the_older_llvm_fails(pipediff, name, passes, status, culprit, function):
    module = pipediff.module(case(name), "-b", passes, "-c", "+llvm=19", "--timeout", 1, status=1)
    failure = module["failure"]
    assert (module["status"], failure["side"], failure["pass"], failure["function"]) == (
        status, "candidate", culprit, function)


@pytest.mark.parametrize("name, sides, passes", [
    ("probe-branch-merge", ("O2", "+probes"), ["simplifycfg"]),
    ("probe-tail-call", ("O2", "+probes"), []),
    ("debug-x86-lea", ("O2 strip-debug", "O2 llvm=19"), ["x86-fixup-leas"]),
])
def test_the_cases_on_the_older_llvm(pipediff, name, sides, passes):
    module = pipediff.module(case(name), "-b", f"{sides[0]} llvm=19", "-c", sides[1], "--codegen", "--blame")
    assert [function["first_pass"].lower() for function in module["functions"]] == passes
