"""Edited pipelines, shared prefixes, and the pipeline command."""
import re

import pytest

from support import LATE_LICM, case, functions, opt

LICM = "loop-mssa(licm<allowspeculation>)"
COMBINE = "instcombine<no-verify-fixpoint>"
BASE = f"function(sroa),cgscc(inline,function({COMBINE},loop-mssa(loop-rotate,licm),early-cse)),globaldce"


@pytest.mark.parametrize("edit, old, new", [
    ("drop=inline", "inline,", ""),
    ("drop=early-cse", ",early-cse", ""),
    ("drop=licm", ",licm", ""),
    ("drop=loop-rotate drop=licm", "loop-mssa(loop-rotate,licm),", ""),
    ("drop=function@1", "function(sroa),", ""),
    ("before=cgscc:globalopt", "cgscc(", "globalopt,cgscc("),
    ("after=globaldce:simplifycfg", "globaldce", "globaldce,function(simplifycfg)"),
    ("after=inline:function-attrs", "inline,", "inline,function-attrs,"),
    ("before=instcombine:simplifycfg,gvn", COMBINE, f"simplifycfg,gvn,{COMBINE}"),
    ("after=loop-rotate:indvars", "loop-rotate,", "loop-rotate,indvars,"),
    ("after=licm:simplifycfg", "licm)", "licm),simplifycfg"),
    ("after=sroa:globalopt", "function(sroa)", "function(sroa),globalopt"),
])
def test_an_edit_equals_the_pipeline_written_by_hand(pipediff, real_cpp, edit, old, new):
    expected = opt(BASE.replace(old, new), real_cpp)
    assert expected != opt(BASE, real_cpp)
    assert pipediff("emit", f"{BASE} {edit}", real_cpp).stdout == expected


@pytest.mark.parametrize("edit, passes", [
    ("late-licm=off", f"function({COMBINE},simplifycfg),globaldce"),
    ("late-licm=inner", f"function({COMBINE},simplifycfg,{LICM}),globaldce"),
    ("late-licm=outer", f"function({COMBINE},simplifycfg),function({LICM}),globaldce"),
])
def test_the_late_licm_equals_the_pipeline_written_by_hand(pipediff, real_c, edit, passes):
    stock = f"function(sroa,{LICM}),function({COMBINE},{LICM},simplifycfg),globaldce"
    passes = f"function(sroa,{LICM}),{passes}"
    assert pipediff("emit", f"{stock} {edit}", real_c).stdout == opt(passes, real_c)
    assert pipediff("pipeline", f"{stock} {edit}").stdout == pipediff("pipeline", passes).stdout


@pytest.mark.parametrize("edit, flag", [
    ("after=gvn:no-op-function", "-verify-each"),
    ("drop=slp-vectorizer", "-vectorize-slp=false"),
])
def test_an_edit_of_a_standard_pipeline_keeps_the_rest(pipediff, real_c, edit, flag):
    assert pipediff("emit", f"O3 {edit}", real_c).stdout == opt("default<O3>", real_c, flag)


@pytest.mark.parametrize("anchor, expected", [("licm", [1, 2, 3, 4]), ("licm@2", [2]), ("licm@last", [4])])
def test_an_anchor_selects_its_passes_inside_the_inliner_and_after_it(pipediff, anchor, expected):
    names = [line.split()[0] for line in pipediff("pipeline", f"O2 after={anchor}:no-op-loop").stdout.splitlines()]
    assert [before for before, name in zip(names, names[1:]) if name.startswith("no-op-loop")] == [
        f"licm@{number}" for number in expected]


def test_a_plugins_pass_runs_inside_the_inliner(pipediff, plugin):
    pipediff("emit", f"O2 {plugin} after=gvn@1:record<log>", case("late-licm-noop"))
    assert (pipediff.folder / "log").read_text() == "normalise\n"


def test_a_shared_prefix_changes_no_byte(pipediff, plugin, real_cpp):
    stock = f"lto-pre-link<O3>,lto<O3> {plugin}"
    sides = {edit: f"{stock} late-licm={edit} after=annotation-remarks@last:dump<{edit}.ll>"
             for edit in ("off", "inner", "outer")}
    pipediff("ab", real_cpp, "-b", sides["off"], "-c", sides["inner"], "-c", sides["outer"], "--measure", "none")
    forked = {edit: (pipediff.folder / f"{edit}.ll").read_text() for edit in sides}
    assert forked["off"] != forked["inner"]
    for edit, variant in sides.items():
        assert forked[edit] == pipediff("emit", variant, real_cpp).stdout


def test_a_shared_prefix_runs_once_and_the_rest_in_every_round(pipediff, plugin):
    pipediff.write("a.ll", functions("f"))
    pipediff("ab", "a.ll", "-b", f"function(record<prefix>),globaldce {plugin}", "-c", "+after=globaldce:record<one>",
             "-c", "+after=globaldce:record<two>", "--runs", 3, "--budget", "time=none")
    assert [len((pipediff.folder / log).read_text().split()) for log in ("prefix", "one", "two")] == [1, 3, 3]


def test_pipeline_marks_what_moved(pipediff):
    text = pipediff("pipeline", "lto<O3>", "+late-licm=inner").stdout
    assert re.search(r"licm@2.*< moved\n(.*\n)*.*jump-threading@2\n(.*\n)*.*> moved +licm@2", text)
    assert text.endswith("2 moved, 0 added, 0 dropped, 0 changed\n")


@pytest.mark.parametrize("one, other, summary", [
    ("O2", "O2", "0 moved, 0 added, 0 dropped, 0 changed"),
    ("O2", "+probes", "0 moved, 1 added, 0 dropped, 0 changed"),
    ("O2", "+drop=gvn", "0 moved, 0 added, 1 dropped, 0 changed"),
    ("sroa<modify-cfg>,dce", "sroa<preserve-cfg>,dce", "0 moved, 0 added, 0 dropped, 1 changed"),
])
def test_pipeline_counts_the_changes(pipediff, one, other, summary):
    assert pipediff("pipeline", one, other).stdout.splitlines()[-1] == summary


def test_the_report_holds_the_pipelines(pipediff):
    rows = pipediff.ab(case("late-licm-noop"), *LATE_LICM)["pipelines"]
    assert [(row["mark"], row["candidate"]) for row in rows if row["mark"] != "same"] == [
        ("added", "loop-mssa"), ("added", "licm<allowspeculation>")]
