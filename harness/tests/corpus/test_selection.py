"""`pipediff corpus` list, check, dedupe and subset."""
import re
from pathlib import Path

from corpus_support import defined, function, listed
from support import ROOT, functions, run


def test_a_listing_has_a_line_for_each_module(pipediff):
    pipediff.write("corpus/a.ll", functions("f", "g"))
    pipediff.write("corpus/b.cc", "{")
    assert pipediff("corpus", "list", "corpus").stdout == "a.ll\tir\tcorpus/a.ll\nb.cc\tc++\tcorpus/b.cc\n"
    assert [line.split("\t")[3:] for line in pipediff("corpus", "list", "corpus", "--sizes").stdout.splitlines()] == [
        ["2", "4", ""], ["0", "0", "unreadable"]]


def test_a_check_tells_sound_input_from_doubtful_and_unreadable(pipediff):
    pipediff.write("corpus/a.ll", functions("f"))
    pipediff.write("corpus/b.ll", functions("f"))
    pipediff.write("corpus/data.ll", "@x = global i32 0")
    assert pipediff("corpus", "check", "corpus").stdout == (
        "3 modules, 2 functions, 4 instructions; 0 unreadable, 1 without a function, 1 duplicate.\n")
    run("clang-22", "-O0", "-c", "-emit-llvm", pipediff.write("f.c", function("f")), "-o", "corpus/debug.bc")
    run("opt-22", "-passes=pseudo-probe", "corpus/a.ll", "-o", "corpus/probed.bc")
    said = pipediff("corpus", "check", "corpus", status=1).stdout
    assert "debug.bc is optnone" in said and "probed.bc is already given pseudo probes" in said
    pipediff.write("corpus/a.ll", "nonsense")
    assert "a.ll: line 1" in pipediff("corpus", "check", "corpus", status=2).stdout


def test_duplicates_are_told_by_their_code(pipediff):
    original = pipediff.write("corpus/a.ll", functions("f")).read_text()
    pipediff.write("corpus/b-renamed.ll", "; Another comment.\n" + original.replace("%y", "%z"))
    run("opt-22", "corpus/a.ll", "-o", "corpus/c.bc")
    pipediff.write("corpus/flag.ll", original.replace("mul", "mul nsw"))
    pipediff.write("corpus/global.ll", original + "@x = global i32 0")
    pipediff.write("corpus/unreadable-1.ll", "one")
    pipediff.write("corpus/unreadable-2.ll", "two")
    run("opt-22", "-passes=debugify", "corpus/a.ll", "-o", "corpus/with-debug-info.bc")
    before = listed(pipediff)
    assert "c.bc is the same as a.ll" in pipediff("corpus", "dedupe", "corpus", "-o", "sub/unique.toml").stdout
    assert listed(pipediff, "sub/unique.toml") == [name for name in before if name not in ("b-renamed.ll", "c.bc")]
    assert listed(pipediff) == before


def test_a_selection_keeps_recipes_and_programs_and_moves_with_its_corpus(pipediff):
    pipediff.write("top/p/include/name.h", "#define NAME f\n")
    pipediff.write("top/p/code.inc", '#include "name.h"\n' + function("NAME"))
    pipediff.write("top/p/main.c", "int g(int); int main(int n, char **v) { return g(n) - 4; }")
    run("clang-22", "-c", pipediff.write("g.c", function("g")), "-o", "top/p/g.o")
    pipediff.write("top/p/corpus.toml", """
        module = [{ name = 'it\\s "é"', source = "code.inc", language = "c", flags = ["-Iinclude"] }]
        program = [{ name = "whole", source = "main.c", link = ["g.o"], test = ["x"] }]""")
    before = defined(pipediff, "top/p", "--execute")
    pipediff("corpus", "dedupe", "top/p", "-o", "top/other/all.toml")
    Path("top").rename("moved")
    assert defined(pipediff, "moved/other/all.toml", "--execute") == before == {'it\\s "é"': ["f"], "whole": ["main"]}


def test_a_selection_overwrites_no_manifest_but_its_own(pipediff):
    pipediff.write("a.ll", functions("f"))
    own = pipediff.write("own.toml", 'include = ["a.ll"]')
    assert "did not write it" in pipediff.error("corpus", "dedupe", own, "-o", own)
    assert own.read_text() == 'include = ["a.ll"]'
    for _ in range(2):
        pipediff("corpus", "subset", own, "-o", "quick.toml")


def changing_passes(module):
    """By opt's own account, the function and loop passes that change it."""
    said = run("opt-22", "-passes=default<O2>", "-print-changed=quiet", "-disable-output", module).stderr
    return set(re.findall(r"^\*\*\* IR Dump After (\S+) on (?!\[module\])", said, re.MULTILINE))


def test_a_subset_is_small_and_covers_the_passes_that_opt_says_act(pipediff):
    topics = ROOT / "corpus/topics"
    pipediff("corpus", "subset", topics, "-o", "quick.toml")
    chosen, everything = listed(pipediff, "quick.toml"), listed(pipediff, topics)
    passes = {name: changing_passes(topics / name) for name in everything}
    assert len(chosen) < len(everything) * 2 / 3
    assert set().union(*(passes[name] for name in chosen)) == set().union(*passes.values()) > {"LICMPass"}


def test_a_subset_follows_its_variant_and_prefers_small_modules(pipediff):
    pipediff.write("corpus/large.ll", functions(*"abcdefgh"))
    pipediff.write("corpus/small.ll", functions("f"))
    pipediff.write("corpus/slot.ll", "define void @f() {\n  %p = alloca i32\n  ret void\n}")
    pipediff.write("corpus/idle.ll", "define void @f() {\n  ret void\n}")
    pipediff("corpus", "subset", "corpus", "--variant", "mem2reg,instcombine", "-o", "quick.toml")
    assert listed(pipediff, "quick.toml") == ["slot.ll", "small.ll"]
    assert "no pass" in pipediff.error("corpus", "subset", "corpus/idle.ll", "--variant", "dce", "-o", "quick.toml")
    module = ROOT / "corpus/topics/probe-tail-call.ll"
    pipediff("corpus", "subset", module, "--variant", "none", "--codegen", "-o", "quick.toml")
    assert listed(pipediff, "quick.toml") == ["probe-tail-call.ll"]
