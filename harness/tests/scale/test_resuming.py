"""A timed run that is killed goes on where it was, and no time is ever in two reports."""
import contextlib
import os
import subprocess
import time
from pathlib import Path

import pytest

from scale_support import recording, wait_until, write_corpus
from support import PLUGIN, PROGRAM, functions

STOPPED_AT = "f2"
RUN = ("ab", "in", "-j", "1", "--runs", "2", "--diffs", "--budget", "time=none",
       *recording("calls:log", then=f"wait-for-go<{STOPPED_AT}>"))


def journals():
    return list(Path(".cache/pipediff-journals").glob("*"))


def journal_bytes():
    return sum(journal.stat().st_size for journal in journals())


def modules_run():
    """Those since the last call."""
    log = Path("calls:log")
    names = {name.partition(".")[0] for name in log.read_text().split()}
    log.write_text("")
    return sorted(names)


@contextlib.contextmanager
def running(*arguments):
    """Ends with kill -9."""
    with subprocess.Popen([PROGRAM, *arguments], stdout=subprocess.DEVNULL) as process:
        try:
            yield
        finally:
            process.kill()


def wait_for_the_journal():
    wait_until(lambda: STOPPED_AT in Path("calls:log").read_text().split() and journal_bytes())
    time.sleep(1.5)  # It is written once a second.


@pytest.fixture
def killed(pipediff):
    write_corpus(pipediff, 4)
    pipediff.write("calls:log", "")
    with running(*RUN):
        wait_for_the_journal()
    assert modules_run() == ["f0", "f1", "f2"]
    pipediff.write("go", "")


def test_a_killed_run_resumes_once(pipediff, killed):
    (resumed,) = pipediff.report(*RUN)["comparisons"]
    assert modules_run() == ["f2", "f3"]
    assert resumed.pop("resumed_modules") == 2 and "resumed one that was killed" in pipediff.screen
    assert not journals()

    (fresh,) = pipediff.report(*RUN)["comparisons"]
    assert modules_run() == ["f0", "f1", "f2", "f3"]
    times = [{row["candidate"] for row in each["time"]["modules"]} for each in (resumed, fresh)]
    assert len(times[0]) == 4 and not times[0] & times[1]
    for rows in (resumed["time"]["modules"], resumed["time"]["passes"]):
        assert resumed["time"]["total"]["candidate"] == pytest.approx(sum(row["candidate"] for row in rows), rel=1e-3)
    for comparison in (resumed, fresh):
        del comparison["time"], comparison["peak_memory_bytes"]
        for module in comparison["modules"]:
            del module["peak_memory_bytes"]
    assert resumed == fresh


def test_any_other_run_starts_afresh(pipediff, killed):
    def resumes(*more):
        return "resumed_modules" in pipediff.report(*RUN, *more)["comparisons"][0]

    assert not resumes("--no-cache")
    assert not resumes("--timeout", 100)
    original = Path("in/m0.ll").read_text()
    pipediff.write("in/m0.ll", original.replace("%x, 2", "%x, 4"))
    assert not resumes()
    pipediff.write("in/m0.ll", original)
    assert resumes()


def test_a_journal_expires_after_a_day(pipediff, killed):
    (journal,) = journals()
    os.utime(journal, (time.time() - 25 * 3600,) * 2)
    assert "resumed_modules" not in pipediff.report(*RUN)["comparisons"][0]


def test_a_changed_header_starts_afresh(pipediff):
    pipediff.write("in/a.c", '#include "a.h"\nint f0(int x) { return x * N; }\n')
    pipediff.write("in/a.h", "#define N 2\n")
    pipediff.write("in/b.ll", functions(STOPPED_AT))
    pipediff.write("calls:log", "")
    with running(*RUN):
        wait_for_the_journal()
    pipediff.write("go", "")
    pipediff.write("in/a.h", "#define N 4\n")
    assert "resumed_modules" not in pipediff.report(*RUN)["comparisons"][0]


def test_a_suite_keeps_finished_comparisons_and_their_further_rounds(pipediff):
    write_corpus(pipediff, 3)
    pipediff.write("calls:log", "")
    pipediff.write("suite.toml", f"""inputs = "in"
budget = {{ time = "none" }}
[[comparison]]
baseline = 'function(dce) {PLUGIN}'
candidate = '+after=dce:record<calls:first>'
runs = 2
resolve = 0.001
resolve-seconds = 3
[[comparison]]
baseline = 'function(gvn) {PLUGIN}'
candidate = '+after=gvn:record<calls:log>,wait-for-go<{STOPPED_AT}>'
""")
    with running("run", "suite.toml"):
        wait_for_the_journal()
    rounds = Path("calls:first").read_text().split().count("f0")
    pipediff.write("go", "")
    first, _ = pipediff.report("run", "suite.toml")["comparisons"]
    assert first["resumed_modules"] == 3
    assert first["time"]["rounds"] == Path("calls:first").read_text().split().count("f0") >= rounds
    assert not journals()
