"""--shard, and pipediff merge."""
import json
import math
import shutil
from pathlib import Path

import jsonschema
import pytest

from scale_support import CHANGES, write_corpus
from support import PLUGIN, PLUGIN_FILE, PROBES, ROOT, SCHEMA, by_name, functions, read_report

UNTIMED = ("ab", "in", *CHANGES, "--measure", "none")


def shards(pipediff, count, *arguments, status=0, name="shard"):
    files = [f"{name}{index}.json" for index in range(1, count + 1)]
    for index, file in enumerate(files, 1):
        pipediff(*arguments, "--shard", f"{index}/{count}", "--json", file, status=status)
    return files


def comparisons_of(files):
    return [read_report(file)["comparisons"][0] for file in files]


def test_merging_gives_the_report_of_a_single_run(pipediff):
    arguments = ("ab", ROOT / "corpus/topics", *PROBES, "-c", "+late-licm=off", "--measure", "none", "--codegen",
                 "--blame", "--diffs", "--budget", "machine=0%")
    single = pipediff.report(*arguments, "--markdown", "single.md", "--csv", "single.csv", status=1)
    screen = pipediff.screen
    files = shards(pipediff, 3, *arguments)
    merged = pipediff.report("merge", *reversed(files), "--markdown", "merged.md", "--csv", "merged.csv", "--html",
                             "merged.html", status=1)
    assert single["comparisons"][0]["findings"] and all(part["modules"] for part in comparisons_of(files))
    assert {**merged, "started": ""} == {**single, "started": ""}
    assert pipediff.screen == screen
    assert Path("merged.csv").read_text() == Path("single.csv").read_text()
    assert "Findings" in screen and "--budget=machine=0%" in Path("merged.md").read_text()


def test_times_add_up_and_are_judged_as_one_run(pipediff):
    write_corpus(pipediff)
    files = shards(pipediff, 3, "ab", "in", "-b", f"function(dce) {PLUGIN}", "-c", "+after=dce:burn<1000000>")
    parts = [part["time"] for part in comparisons_of(files)]
    (merged,) = pipediff.report("merge", *files, status=1)["comparisons"]
    total = merged["time"]["total"]
    assert (total["verdict"], merged["regressions"][0]["kind"]) == ("slower", "budget")
    assert total["low"] < total["ratio"] < total["high"]
    assert math.isclose(total["candidate"], sum(part["total"]["candidate"] for part in parts))
    for name, value in total["spread"].items():
        assert math.isclose(value, sum(part["total"]["spread"][name] for part in parts))
    for family in ("phases", "passes", "positions", "modules"):
        assert math.isclose(total["candidate"], sum(row["candidate"] for row in merged["time"][family]), rel_tol=1e-4)
    assert by_name(merged["time"]["passes"])["burn"]["verdict"] == "slower"
    assert (len(merged["time"]["modules"]), merged["time"]["functions_measured"]) == (7, 56)
    assert pipediff.report("merge", *files, "--budget", "time=none")["comparisons"][0]["verdict"] == "changed"


def test_shards_resolve_together(pipediff):
    write_corpus(pipediff)
    files = shards(pipediff, 4, "ab", "in", "-b", "O1", "-c", "O1", "--resolve", 50, "--budget", "time=none")
    assert all(part["time"]["resolution"]["target_percent"] > 50 for part in comparisons_of(files))
    costs = pipediff.report("merge", *files)["comparisons"][0]["time"]
    assert costs["resolution"] == {"target_percent": 50, "reached": True}


def test_shards_are_even_by_cost_wherever_the_corpus_is(pipediff):
    pipediff.write("in/large.ll", functions(*range(3000)))
    write_corpus(pipediff)
    shutil.copytree("in", "elsewhere")
    here = comparisons_of(shards(pipediff, 2, *UNTIMED))
    assert [len(part["modules"]) for part in here] == [1, 7]
    pipediff("ab", "elsewhere", *UNTIMED[2:], "-j", 1, "--no-cache", "--shard", "2/2", "--json", "shard2.json")
    assert len(pipediff.report("merge", "shard1.json", "shard2.json")["comparisons"][0]["modules"]) == 8


def test_a_shard_may_be_empty_and_says_what_it_is(pipediff):
    write_corpus(pipediff, 2)
    report = pipediff.report("ab", "in", *CHANGES, "--shard", "3/3", "--html", "a.html", "--junit", "a.xml")
    assert report["shard"] == {"index": 3, "count": 3}
    assert "has 0 of 2 modules" in pipediff.screen and "shard 3 of 3" in pipediff.screen
    jsonschema.validate(report["comparisons"][0]["portion"], {**SCHEMA["definitions"]["portion"],
                                                              "additionalProperties": False})
    files = shards(pipediff, 3, "ab", "in", *CHANGES, "--budget", "time=none")
    assert len(pipediff.report("merge", *files)["comparisons"][0]["time"]["modules"]) == 2


def test_merge_refuses_a_missing_doubled_or_whole_report(pipediff):
    write_corpus(pipediff)
    first, second, third = shards(pipediff, 3, *UNTIMED)
    assert "are missing: 1, 3" in pipediff.error("merge", second, "--json", "out.json")
    shutil.copy(second, "copy.json")
    assert "shard 2 of 3 is given twice" in pipediff.error("merge", first, second, third, "copy.json")
    pipediff(*UNTIMED, "--json", "whole.json")
    assert "a whole run" in pipediff.error("merge", first, "whole.json")
    pipediff.write("torn.json", Path(third).read_text()[:-100])
    assert "'torn.json' is not a pipediff report" in pipediff.error("merge", first, second, "torn.json")
    report = read_report(third)
    report["comparisons"][0]["modules"].pop()
    pipediff.write("cut.json", json.dumps(report))
    assert "damaged" in pipediff.error("merge", first, second, "cut.json")
    assert not Path("out.json").exists()


@pytest.mark.parametrize("others, reason", [
    (("--shard", "2/3"), "number of shards"),
    (("--shard", "2/2", "--codegen"), "--codegen"),
    (("--shard", "2/2", "--expect", "same"), "--expect=same"),
    (("--shard", "2/2", "-c", "O1"), "list of comparisons"),
])
def test_merge_refuses_a_shard_of_another_command(pipediff, others, reason):
    write_corpus(pipediff)
    first, second = shards(pipediff, 2, *UNTIMED)
    pipediff(*UNTIMED, *others, "--json", second, status=None)
    message = pipediff.error("merge", first, second)
    assert "from another run" in message and reason in message


@pytest.mark.parametrize("file, reason", [("in/m0.ll", "the corpus"), ("passes.so", "a plugin")])
def test_merge_refuses_a_shard_of_other_files(pipediff, file, reason):
    write_corpus(pipediff)
    shutil.copy(PLUGIN_FILE, "passes.so")
    arguments = ("ab", "in", "-b", "function(dce) plugin=passes.so", "-c", "+after=dce:gvn", "--measure", "none")
    first, _ = shards(pipediff, 2, *arguments)
    content = Path(file).read_bytes()
    pipediff.write(file, content.replace(b"%x, 2", b"%x, 4") if file.endswith(".ll") else content + b"\0")
    _, second = shards(pipediff, 2, *arguments, name="later")
    assert reason in pipediff.error("merge", first, second)


def test_a_shard_judges_its_own_modules_and_leaves_totals_to_merge(pipediff):
    write_corpus(pipediff, 2)
    arguments = ("ab", "in", "-b", f"function(dce) {PLUGIN}", "-c", "+after=dce:sneak", "--measure", "none",
                 "--budget", "ir=0%", "--budget", "ir/module/m1.ll=0%")
    files = shards(pipediff, 2, *arguments, status=None)
    assert [len(part["regressions"]) for part in comparisons_of(files)] == [0, 1]
    assert len(pipediff.report("merge", *files, status=1)["comparisons"][0]["regressions"]) == 2
    assert "m1.ll" in pipediff.error(*arguments, "--budget", "ir/module/m1.l=0%", "--shard", "1/2")


def test_an_unreadable_module_fails_the_merge_too(pipediff):
    write_corpus(pipediff, 2)
    pipediff.write("in/bad.ll", "nonsense")
    merged = pipediff.report("merge", *shards(pipediff, 2, *UNTIMED, status=None), status=2)
    assert by_name(merged["comparisons"][0]["modules"])["bad.ll"]["status"] == "unreadable"


def test_baselines_and_history_wait_for_the_whole_run(pipediff):
    write_corpus(pipediff, 4)

    def write_suite(passes):
        pipediff.write("suite.toml", f"inputs = 'in'\nmeasure = 'none'\nbaseline = 'function(dce) {PLUGIN}'\n"
                       f"[[comparison]]\nname = 'c'\ncandidate = '+after=dce:{passes}'\n")

    write_suite("sneak<f0>")
    pipediff("baseline", "record", "suite.toml")
    files = shards(pipediff, 2, "run", "suite.toml")
    assert [part["stored_baseline"]["notes"] for part in comparisons_of(files)] == [[], []]
    assert pipediff.report("merge", *files)["comparisons"][0]["stored_baseline"]["known"] == 1

    write_suite("sneak")
    Path("in/m3.ll").unlink()
    files = shards(pipediff, 2, "run", "suite.toml", status=1)
    single = pipediff.report("run", "suite.toml", status=1)["comparisons"]
    assert pipediff.report("merge", *files, status=1)["comparisons"] == single
    assert "Only the baseline's corpus has: m3.ll" in pipediff.screen
    Path("baselines/suite").rename("moved")
    assert "--baselines" in pipediff.error("merge", *files)
    night = ("--history", "h.db", "--commit", "abc")
    assert pipediff.report("merge", *files, "--baselines", "moved", *night, status=1)["trends"]

    for command in (("run", "suite.toml", "--shard", "1/2", *night), ("history", "add", files[0], *night),
                    ("export", "lnt", files[0], "-o", ".")):
        assert "pipediff merge" in pipediff.error(*command)


@pytest.mark.parametrize("shard", ["0/2", "3/2", "1", "1/0", "a/b", "1/2/3"])
def test_a_wrong_shard_is_refused(pipediff, shard):
    assert "write 1/8" in pipediff.error("ab", write_corpus(pipediff, 1), *CHANGES, "--shard", shard)
