"""The feeds that hold one run, and the arguments of `export`."""
import json

import pytest
from made_reports import HOSTILE, comparison, export, failed, hostile, module, shown, store, usual
from support import by_name, run


def feed(pipediff, format, *comparisons, options=()):
    return [json.loads(path.read_text()) for path in export(pipediff, format, *comparisons, options=options)]


def test_lnt_gets_only_metrics_that_it_knows(pipediff):
    (lnt,) = feed(pipediff, "lnt", usual(), options=["--revision", "1042", "--machine", "ci", "--commit", "a" * 40])
    assert (lnt["format_version"], lnt["machine"]) == ("2", {"name": "ci"})
    assert lnt["run"] == {"llvm_project_revision": "1042", "commit": "a" * 40, "start_time": "2026-01-05T11:00:00",
                          "end_time": "2026-01-05T11:00:00"}
    tests = {test.pop("name"): test for test in lnt["tests"]}
    assert tests["probes/eval.ll"] == {"compile_status": 0, "compile_time": 2.2, "code_size": 440}
    assert (tests["probes/gpu.ll"], tests["probes/old.ll"]) == ({"compile_status": 1}, {"compile_status": 0})
    assert tests["probes/passes/licm"] == {"compile_time": pytest.approx(1.74)}


def test_lnt_has_the_sides_as_two_machines_and_no_count_as_a_time(pipediff):
    (lnt,) = feed(pipediff, "lnt", usual(unit="instructions"), options=["--side", "baseline"])
    assert lnt["machine"]["name"] == "x86_64-linux-baseline" and lnt["run"]["llvm_project_revision"] == "20260105110000"
    assert by_name(lnt["tests"])["probes/eval.ll"] == {"name": "probes/eval.ll", "compile_status": 0, "code_size": 400}


def test_lnt_has_a_miscompile_as_a_failure_to_execute(pipediff):
    (lnt,) = feed(pipediff, "lnt", comparison(failed("a.ll", status="miscompile")))
    assert lnt["tests"] == [{"name": "probes/a.ll", "compile_status": 0, "execution_status": 1}]


def test_lnt_names_are_short_and_stay_apart(pipediff):
    (lnt,) = feed(pipediff, "lnt", comparison(module("x" * 300 + "a"), module("x" * 300 + "b")))
    assert len(by_name(lnt["tests"])) == len(lnt["tests"]) and all(len(test["name"]) <= 256 for test in lnt["tests"])


def test_test_suite_has_the_same_tests_on_both_sides(pipediff):
    baseline, candidate = (by_name(side["tests"]) for side in feed(pipediff, "test-suite", usual()))
    assert list(baseline) == list(candidate) == ["parse.ll", "eval.ll"]
    assert baseline["parse.ll"]["metrics"] == {"compile_time": 1, "ir_instructions": 100, "text_bytes": 400}
    assert candidate["parse.ll"]["metrics"] == {"compile_time": 1.1, "ir_instructions": 104, "text_bytes": 440}
    assert [baseline[name]["hash"] == candidate[name]["hash"] for name in baseline] == [False, True]


def test_google_benchmarks_own_script_reads_the_export(pipediff):
    sides = export(pipediff, "gbench", usual(), hostile())
    run("/usr/bin/python3", "/usr/share/benchmark/compare.py", "-d", "diff.json", "benchmarks", *sides)
    rows = json.loads((pipediff.folder / "diff.json").read_text())
    changes = {row["name"]: row["measurements"][0]["time"] for row in rows}
    for name in ("probes/parse.ll", "probes/total", "OVERALL_GEOMEAN", f"{HOSTILE[0]}/{shown(HOSTILE[-1])}"):
        assert changes[name] == pytest.approx(0.1)
    assert changes["probes/passes/licm"] == pytest.approx(0.16) and "probes/gpu.ll" not in changes


def test_action_has_the_totals_and_their_verdict(pipediff):
    entries = by_name(*feed(pipediff, "action", usual(verdict="inconclusive")))
    assert {name: (entry["value"], entry["unit"]) for name, entry in entries.items()} == {
        "probes: compile_time": (pytest.approx(3.3), "s"),
        "probes: compile_time against the baseline": (pytest.approx(110), "%"),
        "probes: ir_instructions": (202, "instructions")}
    relative = entries["probes: compile_time against the baseline"]
    assert relative["range"] == "± 1.10" and "inconclusive" in relative["extra"]


def test_one_comparison_can_be_chosen(pipediff):
    baseline, _ = feed(pipediff, "test-suite", usual(), comparison(module("b.ll"), name="licm"),
                       options=["--comparison", "licm"])
    assert list(by_name(baseline["tests"])) == ["b.ll"]


@pytest.mark.parametrize("format, report, advice", [
    ("gbench", usual(unit="instructions"), "--measure time"),
    ("tracker", comparison(), "no module"),
    ("action", comparison(failed("a.ll")), "no figures"),
    ("test-suite", comparison(failed("a.ll")), "no figures")])
def test_a_feed_with_nothing_to_say_is_refused(pipediff, format, report, advice):
    assert advice in pipediff.error("export", format, store(pipediff, report), "-o", "out")
    assert not list(pipediff.folder.glob("out/*.json"))


@pytest.mark.parametrize("format, options, advice", [
    ("trakcer", [], "did you mean 'tracker'"),
    ("tracker", ["--commit", "../../x"], "40 hexadecimal digits"),
    ("tracker", ["--date", "5/1/2026"], "not a date"),
    ("lnt", ["--revision", "abc123"], "not a number"),
    ("lnt", ["--side", "both"], "unknown side"),
    ("html", ["--comparison", "probe"], "did you mean 'probes'")])
def test_a_wrong_call_says_what_is_right(pipediff, format, options, advice):
    assert advice in pipediff.error("export", format, store(pipediff, usual()), "-o", "out", *options)
    assert not (pipediff.folder / "out").exists()


def test_a_newer_report_is_refused(pipediff):
    assert "upgrade pipediff" in pipediff.error("export", "html", store(pipediff, usual(), format=99), "-o", "out")
