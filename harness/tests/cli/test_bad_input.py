"""A wrong call or a bad input gets exit status 2, and a message with the cause and the remedy."""
from concurrent.futures import ThreadPoolExecutor

import pytest

from support import PROBES, by_name, case, functions, run

GOOD = case("late-licm-noop")


@pytest.mark.parametrize("candidate, words", [
    ("instcombin", ["unknown pass 'instcombin'", "'instcombine'"]),
    ("function(sroa,gvm)", ["'gvm'", "'gvn'"]),
    ("default<O4>", ["O4"]),
    ("function(sroa", ["function(sroa"]),
    ("function(globaldce)", ["globaldce", "-print-passes"]),
    ("+probs", ["'probs'", "'probes'"]),
    ("+-inline-treshold=5", ["'-inline-treshold'", "'-inline-threshold'"]),
    ("+-inline-threshold=many", ["'many'", "inline-threshold"]),
    ("+-mtriple=z80-none", ["z80"]),
    ("+drop=licn", ["matches nothing", "'licm'"]),
    ("+drop=licm@99", ["matches nothing", "licm@4"]),
    ("+after=licm:gvm", ["'gvm'", "'gvn'"]),
    ("+after=instcombine@2:globaldce", ["cannot run among", "its own level"]),
    ("lto<O1> late-licm=off", ["finds nothing to act on"]),
    ("lto<O3> probes", ["probes", "pre-link"]),
    ("+plugin=missing.so", ["missing.so", "check its path"]),
    (f"+plugin={GOOD}", ["input.ll", "build the plugin against"]),
    ("+llvm=18", ["19 or newer"]),
    ("+llvm=99", ["not installed", "llvm-99-dev"]),
    ("+llvm=nowhere", ["LLVMConfig.cmake", "build tree"]),
], ids=lambda value: value[:30] if isinstance(value, str) else "")
def test_a_bad_variant(pipediff, candidate, words):
    message = pipediff.error("ab", GOOD, "-c", candidate, "--json", "report.json")
    assert all(word in message for word in words), message
    assert not (pipediff.folder / "report.json").exists()


@pytest.mark.parametrize("options, words", [
    (["--blam"], ["'--blam'", "'--blame'"]),
    (["--measure", "tim"], ["'tim'", "'time'"]),
    (["--runs", "0"], ["runs", "from 1"]),
    (["--timeout", "nan"], ["timeout", "'nan'"]),
    (["-j", "-1"], ["jobs"]),
    (["--ignore", "flags,atributes"], ["'attributes'"]),
    (["--expect", "equal"], ["'equal'"]),
    (["--module", "inptu.ll"], ["'input.ll'"]),
    (["--resolve", "1", "--measure", "none"], ["--measure time"]),
    (["--trace", "trace.json", "--measure", "none"], ["leave out --measure none"]),
    (["--budget", "tim=1%"], ["'time'"]),
    (["--budget", "time"], ["time=2%"]),
    (["--budget", "spills=0"], ["--codegen"]),
    (["--budget", "time=1", "--runs", "1"], ["cannot be checked"]),
    (["--budget", "time/pass/licn=1"], ["'licm'"]),
    (["--budget", "ir/module/inptu.ll=1"], ["'input.ll'"]),
    (["--json", f"{GOOD}/report.json"], ["report.json"]),
], ids=lambda value: value[0][:12])
def test_a_bad_option(pipediff, options, words):
    message = pipediff.error("ab", GOOD, *PROBES, *options)
    assert all(word in message for word in words), message


def test_a_bad_command(pipediff):
    assert "'emit'" in pipediff.error("emitt")
    assert "--candidate" in pipediff.error("ab", GOOD)
    assert "quotes" in pipediff.error("pipeline", "O2", "O2", "probes")
    assert "reduce" in pipediff.error()


def test_a_report_does_not_overwrite_an_input(pipediff):
    source = pipediff.write("a.ll", functions("f"))
    assert "a.ll" in pipediff.error("ab", "a.ll", *PROBES, "--json", "a.ll")
    assert source.read_text() == functions("f")


def test_a_missing_or_empty_corpus(pipediff):
    assert "'missing.ll' does not exist" in pipediff.error("ab", "missing.ll", *PROBES)
    pipediff.write("folder/notes.txt", "")
    assert "the corpus is empty" in pipediff.error("ab", "folder", *PROBES)


@pytest.mark.parametrize("name, content, words", [
    ("syntax.ll", "define i32 @f() {\n  ret i32 %missing\n}\n", ["line 2", "%missing"]),
    ("invalid.ll", "define i32 @f() {\n  %x = add i32 %x, 1\n  ret i32 %x\n}\n", ["may reference their own value"]),
    ("binary.ll", bytes(range(1, 256)), []),
    ("cut.bc", b"BC\xc0\xde\x35\x14\x00\x00", []),
    ("target.ll", 'target triple = "z80-none"\n' + functions("f"), ["z80"]),
    ("syntax.c", "int f( {", ["clang cannot compile it", "syntax.c:1"]),
], ids=lambda value: value if isinstance(value, str) and len(value) < 12 else "")
def test_one_bad_module_does_not_stop_the_others(pipediff, name, content, words):
    pipediff.write(f"corpus/{name}", content)
    pipediff.write("corpus/good.ll", functions("f"))
    modules = by_name(pipediff.ab("corpus", *PROBES, status=2)["modules"])
    assert (modules[name]["status"], modules["good.ll"]["status"]) == ("unreadable", "same")
    assert all(word in modules[name]["failure"]["message"] for word in words), modules[name]
    assert name in pipediff.screen


def test_damaged_bitcode_is_never_blamed_on_a_side(pipediff):
    run("opt-22", case("debug-x86-lea"), "-o", "whole.bc")
    whole = (pipediff.folder / "whole.bc").read_bytes()
    for at in range(40, len(whole) * 3 // 4, 97):
        pipediff.write(f"corpus/{at}.bc", whole[:at] + b"\xff" * 8 + whole[at + 8:])
    modules = pipediff.ab("corpus", "-b", "none", "-c", "verify", "--memory", 500, status=2)["modules"]
    assert {module["status"] for module in modules} <= {"unreadable", "same"}


def test_diff_reads_both_modules_at_once_and_never_accuses_the_good_one(pipediff):
    pipediff.write("bad.ll", "nonsense")
    with ThreadPoolExecutor(4) as pool:
        [message] = set(pool.map(lambda _: pipediff.error("diff", GOOD, "bad.ll"), range(100)))
    assert "cannot read 'bad.ll'" in message


def test_other_commands_refuse_a_bad_module(pipediff):
    pipediff.write("bad.ll", "nonsense")
    for command in (["emit", "O2", "bad.ll"], ["diff", GOOD, "bad.ll"], ["show", "bad.ll", *PROBES],
                    ["reduce", "bad.ll", *PROBES, "-o", "small.ll"]):
        assert "bad.ll" in pipediff.error(*command)


def test_a_module_without_functions_is_no_error(pipediff):
    pipediff.write("corpus/empty.ll", "; Nothing is defined here.\n")
    pipediff.write("corpus/data.ll", "@x = global i32 0\n")
    comparison = pipediff.ab("corpus", *PROBES, "--codegen", "--blame", "--runs", 1, measure="time")
    assert [module["status"] for module in comparison["modules"]] == ["same", "same"]


def test_odd_names_reach_neither_the_terminal_nor_the_json_raw(pipediff):
    pipediff.write("a.ll", functions(r"\1B[2J", r"\FF\FE", r"new\0Aline", "é" * 3000))
    module = pipediff.module("a.ll", "-b", "none", "-c", "instcombine", "--blame", "--diffs", "--codegen")
    assert [function["first_pass"] for function in module["functions"]] == ["instcombine"] * 4
    assert "\x1b" not in pipediff.screen + pipediff("show", ".report.json").stdout


@pytest.mark.parametrize("name", ["empty.ll", "empty.bc", "empty.c"])
def test_an_empty_file_is_not_the_same_on_both_sides(pipediff, name):
    module = pipediff.module(pipediff.write(name, ""), "-c", "+probes", status=2)
    assert module["status"] == "unreadable"
    assert "is empty" in module["failure"]["message"]
