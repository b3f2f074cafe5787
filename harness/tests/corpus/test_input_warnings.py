"""A run on input that leaves the passes nothing to do must not pass for a real "same"."""
import pytest

from support import CASES, PROBES, SAMPLE, by_name, run

SOURCE = "int sum(int *p, int n) { int s = 0; for (int i = 0; i < n; ++i) s += p[i]; return s; }\n"
RAW = ("-O2", "-Xclang", "-disable-llvm-passes")


def compiled(pipediff, *flags, source=None, name="input.bc"):
    run("clang-22", *flags, "-c", "-emit-llvm", source or pipediff.write("sum.c", SOURCE), "-o", name)
    return name


@pytest.mark.parametrize("source", [None, SAMPLE], ids=["C", "C++"])
@pytest.mark.parametrize("flags, warnings", [
    (RAW, None),
    (("-O0",), ["optnone"]),
    (("-O1",), ["optimised"]),
    (("-O2", "-flto=thin"), ["optimised"]),
    (("-O2", "-fpseudo-probe-for-profiling"), ["optimised", "probes"]),
], ids=str)
def test_what_clang_made_decides_the_warnings(pipediff, source, flags, warnings):
    assert pipediff.module(compiled(pipediff, *flags, source=source), *PROBES).get("warnings") == warnings


def test_a_warning_reaches_every_report_and_survives_the_cache(pipediff):
    module = compiled(pipediff, "-O0")
    for measure in ("none", "none", "time"):
        pipediff.ab(module, *PROBES, "--markdown", "report.md", "--runs", 1, measure=measure)
        assert "input.bc is optnone" in pipediff.screen and "-disable-llvm-passes" in pipediff.screen
        assert "is optnone" in (pipediff.folder / "report.md").read_text()


def test_a_program_is_judged_by_its_input_and_not_by_what_the_link_gets(pipediff):
    source = pipediff.write("main.c", SOURCE + "int main(int n, char **v) { return sum(&n, 1) - 1; }")
    variants = ("-b", "O2 lto=thin", "-c", "O3 lto=thin")
    assert "warnings" not in pipediff.module(source, *variants)
    assert pipediff.module(compiled(pipediff, "-O0", source=source), *variants)["warnings"] == ["optnone"]


def test_input_that_suits_the_variants_gets_no_warning(pipediff):
    module = compiled(pipediff, "-O2", "-fpseudo-probe-for-profiling")
    assert "warnings" not in pipediff.module(module, "-b", "lto<O2>", "-c", "lto<O3>")
    assert "warnings" not in pipediff.module(module, "-b", "none", "-c", "instcombine")
    assert "warnings" not in pipediff.module("sum.c", "-b", "O0", "-c", "O2")


def test_ir_written_by_hand_is_not_called_optimised(pipediff):
    modules = by_name(pipediff.ab(*CASES.glob("late-licm-*/input.ll"), *CASES.glob("probe-ok-*/input.ll"),
                                  *PROBES)["modules"])
    assert len(modules) == 10 and not [name for name, module in modules.items() if "warnings" in module]
