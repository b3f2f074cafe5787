"""--execute, and the reduction of what it finds."""
import os
import sys
from pathlib import Path

import pytest

from program_support import IMPORT, write_program
from support import PLUGIN, PROGRAM, case, run

VECTORISE = case("miscompile-vectorize-wrapping-index")
WRONG_SUM = "line 1 of its output is '118', and the unoptimised program's is '80'"


def test_miscompile_vectorize_case(pipediff):
    module = pipediff.module(VECTORISE, "-b", "O1", "-c", "O2", "--execute", "--blame", status=1)
    assert module["status"] == "miscompile"
    assert module["failure"] == {"side": "candidate", "pass": "loop-vectorize", "position": "loop-vectorize@1",
                                 "function": "weigh", "message": WRONG_SUM}


def test_miscompile_indvars_case(pipediff):
    module = pipediff.module(case("miscompile-indvars-narrow-add"), "-b", "indvars", "-c", "+llvm=19", "--execute",
                             "--blame", status=1)
    failure = module["failure"]
    assert (module["status"], failure["side"], failure["pass"]) == ("miscompile", "candidate", "indvars")
    assert failure["function"] == "sum_doubled"
    assert "'1310010', and the unoptimised program's is '654650'" in failure["message"]


def test_sides_that_agree_may_both_be_wrong(pipediff):
    module = pipediff.module(VECTORISE, "-b", "O2", "-c", "+drop=annotation-remarks", "--execute", status=None)
    assert (module["status"], module["failure"]["side"]) == ("miscompile", "both")


def test_a_wrong_baseline_is_named(pipediff):
    module = pipediff.module(VECTORISE, "-b", "O2", "-c", "+drop=loop-vectorize", "--execute", status=None)
    assert (module["status"], module["failure"]["side"]) == ("miscompile", "baseline")


def test_a_miscompile_after_the_link_is_bisected(pipediff):
    failure = pipediff.module(VECTORISE, "-b", "O1", "-c", "O2 lto=thin", "--execute", "--blame", status=1)["failure"]
    assert (failure["position"], failure["function"]) == ("post-link/loop-vectorize@1", "weigh")


def test_the_exit_status_counts(pipediff):
    source = VECTORISE.with_suffix(".c").read_text()
    pipediff.write("a.c", source.replace('printf("%d\\n", sum);', "return sum;"))
    failure = pipediff.module("a.c", "-b", "O1", "-c", "O2", "--execute", status=1)["failure"]
    assert failure["message"] == "it ends with exit status 118, and the unoptimised program with exit status 80"


def test_a_program_that_disagrees_with_itself_is_not_accused(pipediff):
    pipediff.write("a.c", 'int printf(const char *, ...); int getpid(void);\n'
                          'int main(void) { printf("%d", getpid()); }\n')
    module = pipediff.module("a.c", "-b", "O1", "-c", "O2", "--execute", status=None)
    assert module["status"] == "nondeterministic"
    assert "from run to run" in module["failure"]["message"]


def test_a_program_that_never_ends_is_not_accused(pipediff):
    pipediff.write("a.c", "int pause(void);\nint main(void) { return pause(); }\n")
    module = pipediff.module("a.c", "-b", "O1", "-c", "O2", "--execute", "--timeout", "1", status=None)
    assert module["status"] == "hang"
    assert "the unoptimised program itself" in module["failure"]["message"]


def test_nothing_is_executed_unless_asked(pipediff):
    source = ('int creat(const char *, int);\n'
              'int main(int n, char **v) { creat("litter", 0600); return creat(v[1], 0600) < 0; }\n')
    mark = pipediff.folder / "mark"
    arguments = (*write_program(pipediff, {"a.c": source}), "--argument", mark, "-b", "O2", "-c", "+lto=thin pgo-gen")
    assert not pipediff.module(*arguments, "--blame", "--codegen")["program"]["executed"]
    assert not mark.exists()
    assert pipediff.module(*arguments, "--execute")["program"]["executed"]
    assert mark.exists()
    assert {name for name in os.listdir() if not name.startswith(".")} == {"a.c", "mark"}


def test_a_module_without_main_is_only_compared(pipediff):
    module = pipediff.module(case("late-licm-hoists"), "-b", "O1", "-c", "O1", "--execute")
    assert module["status"] == "same" and "program" not in module


def test_run_time_has_an_interval(pipediff):
    module = pipediff.module(*IMPORT, "-b", "O2", "-c", "O3", "--execute", "--runs", "3", measure="time", status=None)
    row = module["program"]["run_time"]
    assert row["change_low"] <= row["candidate"] - row["baseline"] <= row["change_high"]
    assert "run time" in pipediff.screen


def fails_only_in_its_diff(test):
    Path("lit.cfg").write_text("import lit.formats\nconfig.suffixes = ['.ll']\n"
                               "config.test_format = lit.formats.ShTest()\n")
    tools = run("llvm-config-22", "--bindir").stdout.strip()
    lit = run(sys.executable, f"{tools}/lit", f"--path={tools}", f"--path={PROGRAM.parent}", "-a", test).stdout
    print(lit)
    return "XFAIL" in lit and "executed command: diff" in lit


@pytest.mark.parametrize("baseline", ["O1", "O3"])
def test_reduce_keeps_the_miscompile_and_its_cause(pipediff, baseline):
    """However far it gets in the time, what it leaves must hold."""
    summary = pipediff("reduce", VECTORISE, "-b", baseline, "-c", "O2", "--execute", "--seconds", "2",
                       "-o", "small.ll").stdout
    assert "miscompile, in loop-vectorize" in summary

    def output(*options):
        return run("lli-22", stdin=run("opt-22", "-S", *options, "small.ll").stdout).stdout

    assert output() == output("-O2", "-vectorize-loops=false") != output("-O2")
    assert fails_only_in_its_diff("small.test.ll")


SIGNED = {
    "main.c": 'int printf(const char *, ...), atoi(const char *);\nlong widen(int);\ndouble scale(double);\n'
              'int main(int n, char **v) { printf("%ld %f\\n", widen(atoi(v[1])), scale(n)); }\n',
    "widen.c": "__attribute__((noinline)) long widen(int x) { return x; }\n",
}


@pytest.mark.parametrize("lto", ["none", "thin"])
def test_reduce_joins_a_program_and_keeps_its_arguments_and_libraries(pipediff, lto):
    pipediff.write("scale.c", "double scale(double x) { return x / 4; }\n")
    run("clang-22", "-c", "scale.c")
    options = ("--argument=-5", f"--link-flag={pipediff.folder}/scale.o", "--execute",
               "-b", f"O2 lto={lto} {PLUGIN}", "-c", "+after=sroa@1:lose-sign")
    summary = pipediff("reduce", *write_program(pipediff, SIGNED), *options, "--seconds", "2", "-o", "small.ll").stdout
    assert "miscompile, in lose-sign" in summary
    failure = pipediff.module("small.ll", "--program", *options, "--blame", status=1)["failure"]
    assert (failure["side"], failure["pass"], failure["function"]) == ("candidate", "lose-sign", "widen")
    assert fails_only_in_its_diff("small.test.ll")
