"""The folder of the LLVM compile-time tracker, and that no feed is harmed by a kill, a full disk or a second writer."""
import gzip
import json
import math
import resource
import signal
import subprocess

import msgpack
import pytest
from made_reports import comparison, export, hostile, module, store, usual
from support import PROGRAM, run


def night_options(day):
    return ["--commit", f"{day:040x}", "--date", f"2026-01-{day:02}T12:00:00+02:00", "--subject", f"day {day}"]


def nights(folder):
    """Every listed commit with its files, read as the tracker reads them."""
    commits = json.loads((folder / "data/commits.json").read_text())["origin/main"]
    assert json.loads((folder / "data-0/commits.json").read_text()) == {"origin/main": []}
    older = {}
    for commit in commits:
        place = folder / "data/experiments" / commit["hash"][:2] / commit["hash"][2:]
        commit["summary"] = json.loads((place / "summary.json").read_text())
        commit["stats"] = msgpack.unpackb(gzip.decompress((place / "stats.msgpack.gz").read_bytes()))
        commit["files"] = commit["stats"]["stage1-O3"]["geomean"]
        commit["error"] = (place / "error").read_text() if (place / "error").exists() else None
        assert older.keys() <= commit["files"].keys()
        older = commit["files"]
    return commits


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_modules_show_under_their_own_names_in_the_trackers_units(pipediff):
    export(pipediff, "tracker", usual(), options=night_options(5))
    (night,) = nights(pipediff.folder / "out")
    assert (night["commit_date"], night["subject"]) == ("2026-01-05T10:00:00+00:00", "day 5")
    assert night["summary"]["config"] >= 7
    assert list(night["summary"]["data"]["stage1-O3"]) == list(night["stats"]["stage1-O3"]) == ["geomean"]
    assert night["summary"]["data"]["stage1-O3"]["geomean"]["task-clock"] == pytest.approx(math.sqrt(1100 * 2200))
    assert night["files"]["probes/eval.ll"] == {"task-clock": 2200, "size-text": 440, "ir-instructions": 100}
    assert night["files"]["probes/gpu.ll"] == {}
    assert night["error"] == "probes/gpu.ll: crash (candidate) in gvn on f\n"


def test_executed_instructions_are_the_default_metric_and_no_option_is_needed(pipediff):
    for _ in range(2):
        export(pipediff, "tracker", usual(unit="instructions"))
    (night,) = nights(pipediff.folder / "out")
    assert night["files"]["probes/eval.ll"]["instructions:u"] == 2.2 and len(night["hash"]) == 40


def test_names_cannot_become_tags(pipediff):
    export(pipediff, "tracker", hostile())
    names = "".join(nights(pipediff.folder / "out")[0]["files"])
    assert "&lt;/script&gt;" in names and "<" not in names


def test_adding_a_night_keeps_the_others_in_order_of_date(pipediff):
    for day, name in [(1, "a.ll"), (3, "a.ll"), (2, "b.ll")]:
        export(pipediff, "tracker", comparison(module(name)), options=night_options(day))
    first, second, third = nights(pipediff.folder / "out")
    assert [night["subject"] for night in (first, second, third)] == ["day 1", "day 2", "day 3"]
    assert third["files"] == {"probes/a.ll": first["files"]["probes/a.ll"], "probes/b.ll": {}}
    assert first["summary"]["config"] == third["summary"]["config"] != second["summary"]["config"]


def test_a_night_that_is_run_again_replaces_itself(pipediff):
    export(pipediff, "tracker", usual(), options=night_options(1))
    export(pipediff, "tracker", comparison(module("a.ll")), options=night_options(1))
    (night,) = nights(pipediff.folder / "out")
    assert night["error"] is None and list(night["files"]) == ["probes/a.ll"]


@pytest.mark.parametrize("name", ["commits.json", "stats.msgpack.gz"])
def test_a_damaged_folder_is_refused_and_left_alone(pipediff, name):
    export(pipediff, "tracker", usual(), options=night_options(1))
    (path,) = (pipediff.folder / "out/data").rglob(name)
    path.write_bytes(path.read_bytes()[:-9])
    before = contents(pipediff.folder / "out")
    assert name in pipediff.error("export", "tracker", "report.json", "-o", "out", *night_options(2))
    assert contents(pipediff.folder / "out") == before


def test_writers_at_once_lose_no_night(pipediff):
    report = store(pipediff, usual())
    writers = [subprocess.Popen([PROGRAM, "export", "tracker", report, "-o", "out", *night_options(day)],
                                stdout=subprocess.DEVNULL) for day in range(1, 13)]
    assert [writer.wait() for writer in writers] == [0] * 12
    assert len(nights(pipediff.folder / "out")) == 12


def export_with_fault(format, calls, fault, count, day):
    """Lets the kernel's answer to the `count`th of these system calls be the fault."""
    return run("strace", "-o", "/dev/null", "-e", f"inject={calls}:{fault}:when={count}", PROGRAM, "export", format,
               "report.json", "-o", "out", *night_options(day), status=None)


def test_a_kill_before_any_step_leaves_the_tracker_whole(pipediff):
    for day in (1, 20):
        export(pipediff, "tracker", comparison(module("a.ll")), options=night_options(day))
    store(pipediff, usual())
    for step in range(1, 50):
        done = export_with_fault("tracker", "/^rename", "signal=KILL", step, 10)
        days = [night["subject"] for night in nights(pipediff.folder / "out")]
        if done.returncode != -signal.SIGKILL:
            break
        assert days == ["day 1", "day 20"]
    assert step > 5 and days == ["day 1", "day 10", "day 20"]


@pytest.mark.parametrize("format", ["tracker", "gbench", "lnt"])
def test_a_disk_that_fills_at_any_file_changes_nothing(pipediff, format):
    export(pipediff, format, comparison(module("a.ll")), options=night_options(1))
    before = contents(pipediff.folder / "out")
    store(pipediff, usual())
    for step in range(1, 50):
        done = export_with_fault(format, "fsync", "error=ENOSPC", step, 2)
        if done.returncode == 0:
            break
        assert done.returncode == 2 and "No space left" in done.stderr
        assert contents(pipediff.folder / "out") == before
    assert step > 1 and contents(pipediff.folder / "out") != before


@pytest.mark.parametrize("format", ["tracker", "test-suite", "action"])
def test_dying_in_the_middle_of_a_write_harms_no_file(pipediff, format):
    export(pipediff, format, comparison(module("a.ll")), options=night_options(1))
    before = contents(pipediff.folder / "out")
    done = subprocess.run([PROGRAM, "export", format, store(pipediff, usual()), "-o", "out", *night_options(1)],
                          preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (40, 40)))
    assert done.returncode == -signal.SIGXFSZ
    assert before.items() <= contents(pipediff.folder / "out").items()
