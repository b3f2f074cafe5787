"""Baselines and the history after kill -9, on a full disk, and with many writers at once."""
import json
import random
import signal
import sqlite3
import time
from pathlib import Path

import pytest
from nightly_support import MODULE, add_arguments, disk_full_at, night_report, start, write_suite

FILE = Path("baselines/suite/c.txt")


def accept_arguments(pipediff, module, functions):
    report = night_report()
    report["comparisons"][0]["modules"] = [
        {"name": module, "status": "differs", "functions": [{"name": f"f{i}"} for i in range(functions)]}]
    return ["baseline", "accept", pipediff.folder / "suite.toml", pipediff.write(f"{module}.json", json.dumps(report))]


def readings_by_commit(pipediff):
    pipediff("history", "--history=h.db")
    database = sqlite3.connect("h.db")
    assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    return dict(database.execute(
        "SELECT commit_id, count(night) FROM nights LEFT JOIN readings ON night = nights.id GROUP BY commit_id"))


def kill_at_random(command_for_try):
    """Yields after each try. The kills are spread over the time that the first try takes undisturbed."""
    began = time.monotonic()
    assert start(*command_for_try(0)).wait() == 0
    duration = time.monotonic() - began
    chance = random.Random(1)
    for attempt in range(1, 15):
        process = start(*command_for_try(attempt))
        time.sleep(chance.uniform(0, duration))
        process.kill()
        yield attempt, process.wait()


def test_a_killed_writer_leaves_the_history_whole(pipediff):
    for day, status in kill_at_random(lambda day: add_arguments(pipediff, day, night_report(passes=500))):
        nights = readings_by_commit(pipediff)
        assert set(nights.values()) == {504}
        assert status != 0 or f"c{day}" in nights


def test_a_killed_writer_leaves_the_baseline_whole(pipediff):
    suite = write_suite(pipediff, "sneak")
    for _ in kill_at_random(lambda attempt: accept_arguments(pipediff, f"m{attempt}", 1000)):
        assert ",000 differences" in pipediff("baseline", "show", suite).stdout


@pytest.mark.parametrize("fatal", [False, True])
def test_the_disk_fills_at_each_point_of_adding_a_night(pipediff, fatal):
    pipediff(*add_arguments(pipediff, 0, night_report()))
    arguments = add_arguments(pipediff, 1, night_report(passes=1000))
    for size in range(0, 100_000, 9000):
        process = start(*arguments, preexec_fn=disk_full_at(size, fatal))
        assert process.wait() == (-signal.SIGXFSZ if fatal else 2)
        assert fatal or "room on its disk" in process.stderr.read()
        assert readings_by_commit(pipediff) == {"c0": 4}
    pipediff(*arguments)
    assert readings_by_commit(pipediff) == {"c0": 4, "c1": 1004}


@pytest.mark.parametrize("fatal", [False, True])
def test_the_disk_fills_while_a_baseline_is_written(pipediff, fatal):
    write_suite(pipediff, "sneak")
    pipediff(*accept_arguments(pipediff, "small", 1))
    before = FILE.read_text()
    process = start(*accept_arguments(pipediff, "large", 1000), preexec_fn=disk_full_at(4096, fatal))
    assert process.wait() == (-signal.SIGXFSZ if fatal else 2)
    assert FILE.read_text() == before
    assert fatal or list(FILE.parent.iterdir()) == [FILE]


def test_writers_at_once_lose_nothing(pipediff):
    suite = write_suite(pipediff, "sneak")
    commands = [add_arguments(pipediff, day, night_report(passes=100)) for day in range(8)]
    commands += [accept_arguments(pipediff, f"m{i}", 1000) for i in range(8)]
    assert [process.wait() for process in [start(*command) for command in commands]] == [0] * 16
    assert readings_by_commit(pipediff) == {f"c{day}": 104 for day in range(8)}
    assert "8 modules, 8,000 differences" in pipediff("baseline", "show", suite).stdout


def test_a_night_whose_report_cannot_be_written_does_not_use_up_its_alert(pipediff):
    suite = write_suite(pipediff, "sneak")
    pipediff("run", suite, "--history=h.db", "--commit=a")
    assert "cannot write" in pipediff.error("run", suite, "--history=h.db", "--commit=b", "--json=/dev/full")
    assert list(readings_by_commit(pipediff)) == ["a"]


def test_a_killed_run_reuses_its_finished_work(pipediff):
    pipediff.write("in/large.ll", MODULE)
    pipediff.write("in/small.ll", "define void @stuck() { ret void }")
    log = pipediff.write("log", "")
    suite = write_suite(pipediff, f"record<{log}>,hang<stuck>")
    process = start("run", suite, "-j1", "--timeout=1")
    while "stuck" not in log.read_text():
        assert process.poll() is None
        time.sleep(0.01)
    process.kill()
    process.wait()
    assert log.read_text().split() == ["f", "g", "stuck"]
    log.write_text("")  # A file that a variant names is part of the cache's key.
    (comparison,) = pipediff.report("run", suite, "-j1", "--timeout=1", status=1)["comparisons"]
    assert [module["status"] for module in comparison["modules"]] == ["same", "hang"]
    assert set(log.read_text().split()) == {"stuck"}


@pytest.mark.parametrize("option, name", [("--json", "a.ll"), ("--html", "a.c"), ("--trace", "a.BC")])
def test_a_forgotten_report_name_does_not_cost_an_input(pipediff, option, name):
    source = pipediff.write(name, MODULE)
    assert "looks like an input" in pipediff.error("ab", "-c", "O1", option, source, pipediff.write("b.ll", MODULE))
    assert source.read_text() == MODULE
