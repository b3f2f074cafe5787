"""Markdown, JUnit XML and CSV, each read back by a real parser."""
import csv
import shlex
import xml.etree.ElementTree as xml

import pytest
from made_reports import HOSTILE, comparison, export, failed, function, hostile, module, program, shown, usual
from support import case, run


def rendered(path):
    """As GitHub's own renderer has it. Raw HTML passes through, so that a name which became markup shows."""
    return xml.fromstring("<body>" + run("cmark-gfm", "--unsafe", "-e", "table", path).stdout + "</body>")


def text_of(node):
    return "".join(node.itertext())


def table_rows(page):
    return [[text_of(cell) for cell in row] for row in page.iter("tr")]


def junit_cases(path):
    return {test.get("name"): test for test in xml.parse(path).iter("testcase")}


def outcome(test):
    return [child.tag for child in test if child.tag != "system-out"]


def csv_rows(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file, strict=True))


def test_markdown_leads_with_the_verdict_and_has_the_figures(pipediff):
    page = rendered(*export(pipediff, "markdown", usual()))
    assert text_of(page.find("h3")) == "🔴 regressed: default<O2> → default<O2> probes"
    assert text_of(page.find("pre")) == "pipediff ab corpus --module gpu.ll -c +probes\n"
    assert ["licm", "more loads", "1", "parse(int) in parse.ll"] in table_rows(page)
    assert ["gvn", "1.50 s", "-30.0 ms", "-2.00%", "[-2.98%, -1.02%]", "inconclusive"] in table_rows(page)


def test_markdown_keeps_names_as_text(pipediff):
    page = rendered(*export(pipediff, "markdown", hostile()))
    assert {node.tag for node in page.iter()}.isdisjoint({"img", "script", "a", "em"})
    for name in map(shown, HOSTILE):
        assert ["licm", "more loads", "1", f"{name} in {name}"] in table_rows(page)
        assert "❌ " + name in map(text_of, page.iter("li"))


def test_markdown_says_what_is_new_against_the_stored_baseline(pipediff):
    check = {"summary": "1 fixed.", "notes": ["Another LLVM."], "news": [{"kind": "fixed", "message": "f is the same"}]}
    page = rendered(*export(pipediff, "markdown", usual(stored_baseline=check)))
    assert ["fixed", "f is the same"] in table_rows(page) and "Another LLVM." in text_of(page)


def test_markdown_has_the_notes_on_a_program(pipediff):
    assert "4,400" in text_of(rendered(*export(pipediff, "markdown", program())))


def test_markdown_fits_a_comment_and_keeps_the_regression(pipediff):
    modules = [module(f"{n}" + "é" * 300, function("f" * 5000)) for n in range(12)]
    (path,) = export(pipediff, "markdown", *(comparison(*modules, name=f"c{n}") for n in range(60)), usual())
    assert 50_000 < path.stat().st_size <= 65_536
    page = rendered(path)
    assert "regressed" in text_of(page.find("h3")) and "Left out for length" in text_of(page)


def test_junit_fails_only_regressions_and_passes_nothing_that_was_not_compared(pipediff):
    report = usual()
    report["modules"] += [failed("junk.ll", "both", "unreadable"), failed("known.ll")]
    (path,) = export(pipediff, "junit", report)
    cases = junit_cases(path)
    assert {name: outcome(test) for name, test in cases.items()} == {
        "parse.ll": [], "eval.ll": [], "totals": [], "gpu.ll": ["failure"], "old.ll": ["skipped"],
        "known.ll": ["skipped"], "junk.ll": ["error"]}
    assert xml.parse(path).find("testsuite").attrib == {
        "name": "probes", "tests": "7", "failures": "1", "errors": "1", "skipped": "2"}
    assert "signal 11\nReproduce: pipediff ab corpus --module gpu.ll" in text_of(cases["gpu.ll"])
    assert float(cases["eval.ll"].get("time")) == 2.2 and cases["gpu.ll"].get("time") is None


@pytest.mark.parametrize("more, expected", [
    ({"verdict": "inconclusive"}, "skipped"),
    ({"regressions": [{"kind": "budget", "message": "over budget"}]}, "failure"),
    ({"regressions": [{"kind": "baseline", "module": "gone.ll", "message": "gone"}]}, "failure")])
def test_junit_judges_the_totals(pipediff, more, expected):
    assert outcome(junit_cases(*export(pipediff, "junit", comparison(module("a.ll"), **more)))["totals"]) == [expected]


def test_junit_keeps_names_as_text_and_unique(pipediff):
    twins = [comparison(module("totals"), name="v1.2")] * 2
    (path,) = export(pipediff, "junit", hostile(), *twins)
    names = [(test.get("classname"), test.get("name")) for test in xml.parse(path).iter("testcase")]
    assert len(set(names)) == len(names) and ("pipediff.v1_2 (2)", "totals (2)") in names
    assert set(map(shown, HOSTILE)) <= {name for _, name in names}


def test_csv_has_a_row_for_each_figure_and_no_zero_for_a_missing_one(pipediff):
    rows = {(row["scope"], row["module"], row["name"], row["metric"]): row
            for row in csv_rows(*export(pipediff, "csv", usual()))}
    lex = rows["function", "parse.ll", "lex", "ir_instructions"]
    assert [lex[key] for key in ("baseline", "candidate", "ratio", "low", "pass")] == ["50", "20", "0.4", "", "licm"]
    assert rows["pass", "", "gvn", "compile_time"]["verdict"] == "inconclusive"
    assert rows["pass", "", "pseudo-probe", "compile_time"]["ratio"] == ""
    crash = rows["module", "gpu.ll", "", ""]
    assert (crash["status"], crash["baseline"], crash["verdict"]) == ("crash", "", "")


def test_csv_holds_no_formula(pipediff):
    names = {row["name"] for row in csv_rows(*export(pipediff, "csv", hostile())) if row["scope"] == "function"}
    assert names == {"'=1+1" if name == "=1+1" else shown(name) for name in HOSTILE}


def test_a_run_writes_every_format_as_utf8_whatever_the_symbols_hold(pipediff):
    source = pipediff.write("in.ll", 'define i32 @"caf\\E9.\\1B"(i32 %x) {\n  %y = add i32 %x, 0\n  ret i32 %y\n}\n')
    pipediff.ab(source, "-b", "none", "-c", "instcombine", "--expect", "same", "--html", "r.html", "--markdown", "r.md",
                "--junit", "r.xml", "--csv", "r.csv", status=1)
    for name in ("r.html", "r.md", "r.xml", "r.csv"):
        assert "caf\ufffd.\\x1b" in (pipediff.folder / name).read_text(encoding="utf-8")


def test_the_command_in_a_report_reproduces_the_regression(pipediff):
    pipediff.ab(case("probe-branch-merge"), "-c", "+probes", "--expect", "same", "--markdown", "r.md", status=1)
    program, *arguments = shlex.split(text_of(rendered("r.md").find("pre")))
    assert program == "pipediff" and "expected to be the same" in pipediff(*arguments, status=1).stdout


def test_the_command_for_a_slower_total_names_every_input(pipediff):
    report = comparison(module("a.ll", input="a.ll"), module("b c.ll", input="b c.ll"), unit="instructions")
    assert text_of(rendered(*export(pipediff, "markdown", report)).find("pre")) == (
        "pipediff ab a.ll 'b c.ll' -c +probes --measure instructions\n")
