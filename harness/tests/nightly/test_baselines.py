"""`pipediff baseline`, and `pipediff run` against what it stored."""
import json
import random
import shlex
import shutil
from pathlib import Path

import pytest
from nightly_support import FORMAT_1, MODULE, write_suite
from support import ROOT

FILE = Path("baselines/suite/c.txt")


def record(pipediff, passes, **options):
    pipediff("baseline", "record", write_suite(pipediff, passes, **options))


def rerun(pipediff, passes, *arguments, status=0, **options):
    suite = write_suite(pipediff, passes, **options)
    (comparison,) = pipediff.report("run", suite, *arguments, status=status)["comparisons"]
    return comparison


def news(comparison):
    return [(item["kind"], item.get("symbol"), item["regression"]) for item in comparison["stored_baseline"]["news"]]


def edit(old, new):
    assert old in FILE.read_text()
    FILE.write_text(FILE.read_text().replace(old, new))


@pytest.mark.parametrize("before, after, expected", [
    ("sneak<f>", "sneak<f>", []),
    ("sneak<f>", "sneak<f>,sneak<g>", [("appeared", "g", True)]),
    ("sneak<f>", "sneak<f>,sneak<f>", [("grew", "f", True)]),
    ("sneak<f>", "instsimplify", [("grew", "f", True)]),
    ("sneak<f>,sneak<f>", "sneak<f>", [("shrank", "f", False)]),
    ("sneak<f>,sneak<g>", "sneak<g>", [("fixed", "f", False)]),
    ("sneak<f>", "crash", [("appeared", None, True)]),
    ("crash", "crash", []),
    ("crash", "break-ir", [("appeared", None, True)]),
    ("crash", "sneak<f>", [("fixed", None, False), ("appeared", "f", False)]),
])
def test_only_what_is_new_fails(pipediff, before, after, expected):
    record(pipediff, before)
    fails = any(regression for *_, regression in expected)
    comparison = rerun(pipediff, after, status=int(fails))
    assert news(comparison) == expected
    assert comparison["verdict"] == ("regressed" if fails else "changed")
    assert len(comparison["regressions"]) == fails
    assert all(item["message"] in pipediff.screen for item in comparison["stored_baseline"]["news"])


def test_a_new_crash_on_both_sides_fails(pipediff):
    record(pipediff, "sneak<f>")
    assert "both sides" in rerun(pipediff, "crash", baseline="crash", status=1)["regressions"][0]["message"]


def test_a_known_difference_meets_expect_same_but_not_a_budget(pipediff):
    record(pipediff, "sneak<f>")
    assert rerun(pipediff, "sneak<f>", "--expect=same")["regressions"] == []
    assert rerun(pipediff, "sneak<f>", "--budget=ir=0", status=1)["regressions"][0]["kind"] == "budget"


def test_a_reproducer_shows_the_new_difference(pipediff):
    record(pipediff, "sneak<f>")
    (item,) = rerun(pipediff, "sneak", status=1)["stored_baseline"]["news"]
    assert "+  store" in pipediff(*shlex.split(item["reproducer"])[1:]).stdout


@pytest.mark.parametrize("change, note", [
    (lambda: edit("-llvm ", "-llvm 1"), "from LLVM 1"),
    (lambda: edit("target ", "target vax-"), "target vax-"),
    (lambda: edit("options", "options --ignore=flags"), "--ignore=flags"),
    (lambda: Path("in/m.ll").write_text(MODULE + "@new = global i32 0"), "another input for: m.ll"),
    (lambda: Path("in/m.ll").rename("in/other.ll"), "lacks: other.ll"),
])
def test_a_baseline_from_elsewhere_is_no_regression(pipediff, change, note):
    record(pipediff, "sneak<f>")
    change()
    assert len(rerun(pipediff, "sneak")["stored_baseline"]["unchecked"]) == 1
    assert note in pipediff.screen and "nothing new" not in pipediff.screen
    assert ("appeared", "g", True) in news(rerun(pipediff, "sneak", "--strict", status=1))
    assert news(rerun(pipediff, "crash", status=1)) == [("appeared", None, True)]


def test_one_changed_input_leaves_the_others_judged(pipediff):
    pipediff.write("in/m.ll", MODULE)
    pipediff.write("in/n.ll", MODULE)
    record(pipediff, "sneak<f>")
    pipediff.write("in/n.ll", MODULE + "@new = global i32 0")
    assert [regression["module"] for regression in rerun(pipediff, "sneak", status=1)["regressions"]] == ["m.ll"]


def test_accepting_one_module_keeps_the_others(pipediff):
    pipediff.write("in/m.ll", MODULE)
    pipediff.write("in/n.ll", MODULE)
    record(pipediff, "sneak<f>")
    edit("  function f", "  function was-f")
    rerun(pipediff, "sneak<f>", status=1)
    shutil.copy(".report.json", "bad.json")
    pipediff("baseline", "accept", "suite.toml", "bad.json", "--module=n.ll")
    assert [regression["module"] for regression in rerun(pipediff, "sneak<f>", status=1)["regressions"]] == ["m.ll"]
    edit("-llvm ", "-llvm 1")
    assert "cannot join" in pipediff.error("baseline", "accept", "suite.toml", "bad.json", "--module=m.ll")
    pipediff("baseline", "accept", "suite.toml", "bad.json")
    assert rerun(pipediff, "sneak<f>")["stored_baseline"]["summary"] == "Against the baseline: nothing new, 2 known."


def test_a_baseline_is_the_same_from_any_folder_and_from_a_timed_run(pipediff):
    texts = []
    for folder in ("a", "b b"):
        shutil.copytree(ROOT / "corpus/topics", f"{folder}/topics", ignore=shutil.ignore_patterns("probe-ok-*"))
        suite = pipediff.write(f"{folder}/s.toml", 'inputs = "topics"\nbaselines = "kept"\nruns = 2\nblame = true\n'
                               'budget = "time=none"\n[[comparison]]\nname = "p"\ncandidate = "+probes"')
        if folder == "a":
            pipediff("baseline", "record", "a/s.toml")
        else:
            pipediff("run", suite, "--json=r.json")
            pipediff("baseline", "accept", suite, "r.json")
        texts.append(Path(folder, "kept/p.txt").read_text())
    assert texts[0] == texts[1]
    assert "loses=vector-loop pass=loop-vectorize" in texts[0]
    assert "simplifycfg" in pipediff("baseline", "show", suite).stdout


def test_a_manifests_sources_match_their_baseline_in_another_checkout(pipediff):
    pipediff.write("a/src/x.c", "const char* file(void) { return __FILE__; }")
    pipediff.write("a/corpus.toml", '[[module]]\nsource = "src/x.c"')
    pipediff.write("a/s.toml", 'inputs = "corpus.toml"\nmeasure = "none"\n[[comparison]]\ncandidate = "O0"')
    pipediff("baseline", "record", "a/s.toml")
    shutil.copytree("a", "b/c")
    check = pipediff.report("run", pipediff.folder / "b/c/s.toml")["comparisons"][0]["stored_baseline"]
    assert check["known"] > 0 and check["unchecked"] == []


def test_any_name_survives(pipediff):
    chance = random.Random(1)
    pieces = [b"%", b"%20", b" ", b"\n", b"\r", b"\t", b"=", b"end", b"</script>", b"a|b", b"\xff", "é".encode(), b"-"]
    names = {b"".join(chance.choices(pieces, k=chance.randint(1, 4))) for _ in range(100)}
    spelled = ("".join(f"\\{byte:02X}" for byte in name) for name in names)
    pipediff.write("in/a b%.ll", "".join(f'define void @"{name}"() {{ ret void }}\n' for name in spelled))
    suite = write_suite(pipediff, "sneak")
    suite.write_text(suite.read_text().replace('"c"', '" ../x  y\\n"'))
    pipediff("run", suite, "--json=r.json")
    pipediff("baseline", "accept", suite, "r.json")
    assert len(list(Path("baselines/suite").iterdir())) == 1
    check = pipediff.report("run", suite)["comparisons"][0]["stored_baseline"]
    assert (check["known"], check["news"], check["notes"]) == (len(names), [], [])


@pytest.mark.parametrize("resave", [lambda text: text, lambda text: "\ufeff" + text.replace("\n", "\r\n")])
def test_format_1_opens_and_is_written_back_as_it_was(pipediff, resave):
    text = (FORMAT_1 / "baseline.txt").read_text()
    pipediff.write(FILE, resave(text))
    suite = write_suite(pipediff, "sneak")
    assert "3 modules, 4 differences, 1 failure" in pipediff("baseline", "show", suite).stdout
    pipediff.write("r.json", json.dumps({"format": 1, "host_triple": "x86_64-pc-linux-gnu", "comparisons": [{
        "name": "c", "baseline": "default<O2>", "candidate": "default<O2> probes", "options": ["--codegen", "--blame"],
        "llvm": {"baseline": "22.1.8", "candidate": "22.1.8"}}]}))
    pipediff("baseline", "accept", suite, "r.json")
    assert FILE.read_text() == text


def test_a_newer_format_is_refused_and_left_alone(pipediff):
    pipediff.write(FILE, "pipediff-baseline 2\nwho knows\n")
    suite = write_suite(pipediff, "sneak")
    for command in (["run"], ["baseline", "record"], ["baseline", "show"]):
        assert "format 2" in pipediff.error(*command, suite)
    assert FILE.read_text() == "pipediff-baseline 2\nwho knows\n"


@pytest.mark.parametrize("old, new, complaint", [
    ("end\n", "", "stops before"),
    ("module", "<<<<<<< HEAD\nmodule", "c.txt:10:"),
    ("ir=+1", "ir=one", "'ir=one'"),
    ("function f", "function f%2", "hexadecimal"),
])
def test_a_damaged_baseline_is_refused_until_it_is_recorded_again(pipediff, old, new, complaint):
    record(pipediff, "sneak<f>")
    edit(old, new)
    assert complaint in pipediff.error("run", "suite.toml")
    record(pipediff, "sneak<f>")
    assert news(rerun(pipediff, "sneak<f>")) == []


def test_an_unreadable_module_is_not_recorded(pipediff):
    pipediff.write("in/m.ll", "not IR")
    assert "could not be read" in pipediff.error("baseline", "record", write_suite(pipediff, "sneak"))
    assert not FILE.exists()
