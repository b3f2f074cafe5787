"""scripts/nightly, and the workflows that call it."""
import json
import os
import re
import shlex
import shutil
import sqlite3
import subprocess
import time
from pathlib import Path

import pytest
from nightly_support import FORMAT_1, disk_full_at, write_suite
from support import PROGRAM, ROOT, run

JOB = [ROOT / "scripts/nightly", "--pipediff", PROGRAM, "--suite=suite.toml", "--reports=out", "--machine=m"]
TIMED = 'runs = 2\nbudget = "time=none"'


def nightly(commit, *arguments, status=0):
    return run(*JOB, "--commit", commit, *arguments, status=status)


def nights():
    return sorted(Path("out/nights").iterdir())


def commits_in_history():
    return [row[0] for row in sqlite3.connect("out/history.sqlite").execute("SELECT commit_id FROM nights")]


def tracker_commits():
    return [commit["hash"] for commit in json.loads(Path("out/tracker/data/commits.json").read_text())["origin/main"]]


def test_quiet_nights_are_silent_and_leave_reports_and_feeds(pipediff):
    pipediff("baseline", "record", write_suite(pipediff, "sneak<f>", settings=TIMED))
    hashes = [digit * 40 for digit in "ab"]
    for commit in hashes:
        done = nightly(commit, "--keep=1", "--no-count")
        assert done.stdout + done.stderr == ""
    (night,) = nights()
    assert Path("out/latest").resolve() == night.resolve()
    for file in ("report.html", "report.md", "junit.xml", "report.csv", "feeds/lnt/lnt.json",
                 "feeds/action/action.json", "feeds/gbench/candidate.json", "feeds/test-suite/baseline.json"):
        assert (night / file).stat().st_size > 0
    assert f'href="nights/{night.name}/report.html"' in Path("out/index.html").read_text()
    assert commits_in_history() == tracker_commits() == hashes


def test_a_bad_night_says_what_since_when_and_how_to_see_it(pipediff):
    pipediff.write("in/<b>&.ll", 'define void @"</script>"() { ret void }')
    pipediff("baseline", "record", write_suite(pipediff, "no-op-function"))
    nightly("good")
    write_suite(pipediff, "sneak")
    said = nightly("<i>$(x)", "--blame", status=1).stdout
    assert "</script> newly differs, starting in sneak" in said and "pipediff show" in said
    start, command = re.search("(git bisect start .*) && git bisect run (.*)", said).groups()
    assert shlex.split(start)[3:] == ["<i>$(x)", "good"]
    run("sh", "-c", command, status=1)
    page = Path("out/index.html").read_text()
    assert "&lt;b&gt;&amp;.ll: &lt;/script&gt; newly differs" in page and "&lt;i&gt;$(x)" in page
    assert 'class="regressed"' in page


def test_a_step_in_the_cost_is_found_on_its_first_night(pipediff):
    """Two timed nights could not show it, so it is the instructions that do."""
    write_suite(pipediff, "burn<1000000>", baseline="burn<1000000>", settings=TIMED + "\nresolve = 50")
    assert nightly("a").stdout == ""
    write_suite(pipediff, "burn<1010000>", baseline="burn<1000000>", settings=TIMED + "\nresolve = 50")
    nightly("b")
    (step,) = [shift for trend in json.loads(Path("out/latest/report.json").read_text())["trends"]
               if trend.get("counter") and "pass" not in trend for shift in trend["shifts"]]
    assert step["after"] - step["before"] == pytest.approx(1, abs=0.1)
    assert (step["from_commit"], step["to_commit"], step["pass"]) == ("a", "b", "burn")
    assert "the variants changed" in step["excuse"]


def test_a_night_without_a_counter_keeps_its_times(pipediff, monkeypatch):
    monkeypatch.setenv("PIPEDIFF_COUNTER", "abacus")
    write_suite(pipediff, "sneak<f>", settings=TIMED)
    assert nightly("a").stdout == ""
    assert "gets no counts" in Path("out/latest/log.txt").read_text()
    assert commits_in_history() == ["a"]


def test_a_fix_is_pointed_out(pipediff):
    pipediff("baseline", "record", write_suite(pipediff, "sneak"))
    write_suite(pipediff, "sneak<f>")
    assert "1 fixed" in nightly("a").stdout
    assert 'class="passed"' in Path("out/index.html").read_text()


def test_a_night_that_fails_is_listed(pipediff):
    assert "suite.toml" in nightly("a", status=2).stdout
    assert 'class="failed"' in Path("out/index.html").read_text()


def test_it_cannot_overlap_with_itself_and_a_kill_frees_the_lock(pipediff):
    write_suite(pipediff, "sneak")
    first = subprocess.Popen([*JOB, "--commit=a", "--build=touch began; sleep 60"])
    try:
        while not Path("began").exists():
            assert first.poll() is None
            time.sleep(0.01)
        assert "still running" in nightly("b", status=75).stderr
    finally:
        first.kill()
        first.wait()
    nightly("c")
    assert len(nights()) == 1 and commits_in_history() == ["c"]


def test_a_night_killed_after_its_run_is_finished_and_told_by_the_next(pipediff):
    write_suite(pipediff, "crash")
    killer = pipediff.write("killer", f'#!/bin/sh\n[ "$1" = export ] && kill -9 $PPID || exec "{PROGRAM}" "$@"')
    killer.chmod(0o755)
    assert nightly("a", "--pipediff", killer, status=-9).stdout == ""
    write_suite(pipediff, "sneak")
    assert "crash in the candidate" in nightly("b", status=1).stdout
    assert all((night / "report.html").exists() for night in nights())
    assert commits_in_history() == ["a", "b"]


def test_a_full_disk_leaves_the_index_and_the_feeds_whole(pipediff):
    write_suite(pipediff, "sneak", settings=TIMED)
    nightly("a" * 40)
    full = subprocess.run([*JOB, "--commit", "b" * 40], preexec_fn=disk_full_at(1000), capture_output=True, text=True)
    assert full.returncode == 2 and "Traceback" not in full.stderr
    assert Path("out/index.html").read_text().endswith("</html>\n")
    nightly("c" * 40)
    assert commits_in_history() == tracker_commits() == ["a" * 40, "c" * 40]


def test_format_1_opens_and_a_newer_one_is_left_alone(pipediff):
    write_suite(pipediff, "sneak")
    record = pipediff.write("out/nights/2020/night.json", (FORMAT_1 / "night.json").read_text())
    nightly("a")
    assert "g newly differs" in Path("out/index.html").read_text()
    record.write_text('{"format": 2}')
    assert "format 2" in nightly("b", "--keep=1", status=2).stderr
    assert record.read_text() == '{"format": 2}'


def test_the_workflows_pass_actionlint():
    folder = ROOT / "build/actionlint"
    path = f"{os.environ['PATH']}:{folder / 'bin'}"
    if not shutil.which("actionlint", path=path) and shutil.which("micromamba"):
        run("micromamba", "create", "-q", "-y", "-p", folder, "-c", "conda-forge", "actionlint", status=None)
    actionlint = shutil.which("actionlint", path=path) or pytest.skip("actionlint is not on the PATH")
    workflows = sorted((ROOT / ".github/workflows").iterdir())
    assert workflows and run(actionlint, *workflows).stdout == ""
