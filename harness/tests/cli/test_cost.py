"""Compile cost: its breakdown, rounds, traces and counters. Whatever depends on a clock is enormous here."""
import json
import os
import re

import pytest

from support import LATE_LICM, PLUGIN, PROBES, by_name, case, functions, run

HOISTS = case("late-licm-hoists")
QUIET = ("--budget", "time=none")


def timed(pipediff, *arguments):
    return pipediff.ab(*arguments, *QUIET, measure="time")["time"]


def burning(rounds):
    return ("-b", f"O2 {PLUGIN}", "-c", f"+after=gvn@1:burn<{rounds}>")


def assert_rows_add_up(cost):
    for family in ("passes", "positions", "phases", "modules"):
        for side in ("baseline", "candidate"):
            assert sum(row[side] for row in cost[family]) == pytest.approx(cost["total"][side]), (family, side)


@pytest.mark.parametrize("sides", [PROBES, LATE_LICM, ("-b", "O1", "-c", "O1")], ids=["apart", "prefix", "equal"])
def test_rows_add_up_to_the_total(pipediff, real_c, sides):
    cost = timed(pipediff, real_c, HOISTS, *sides, "--runs", 2, "--codegen")
    assert (cost["unit"], cost["rounds"]) == ("seconds", 2)
    assert_rows_add_up(cost)
    assert {"instcombine", "licm", "memoryssa", "greedy"} <= set(by_name(cost["passes"]))
    for row in [cost["total"], *cost["passes"]]:
        assert row["baseline"] == 0 or row["low"] <= row["ratio"] <= row["high"]


def test_a_name_has_one_row(pipediff):
    rows = timed(pipediff, HOISTS, "-b", "default<O2>,verify", "-c", "+probes", "--runs", 1, "--codegen")["passes"]
    assert sorted(row["name"] for row in rows) == sorted(by_name(rows))


def test_one_round_gives_no_interval_and_no_verdict(pipediff):
    total = timed(pipediff, HOISTS, *burning(10_000_000), "--runs", 1)["total"]
    assert total["verdict"] == "inconclusive"
    assert "low" not in total and "high" not in total


def test_the_late_licm_is_apart_from_the_first_and_has_its_analyses(pipediff):
    cost = timed(pipediff, HOISTS, *LATE_LICM, "--runs", 2)
    positions = by_name(cost["positions"])
    assert positions["licm@1"]["baseline"] > 0 and positions["licm@1"]["candidate"] > 0
    assert positions["licm@2 (candidate only)"]["baseline"] == 0
    assert [row["name"] for row in cost["analyses"] if "candidate only" in row["within"]].count("memoryssa") == 1


@pytest.mark.parametrize("verdict", ["slower", "faster"])
def test_a_burden_is_found_with_its_pass_module_and_function(pipediff, verdict):
    pipediff.write("corpus/a.ll", functions("f"))
    pipediff.write("corpus/b.ll", "@data = global i8 0")
    sides = [f"O2 {PLUGIN}", f"O2 {PLUGIN} after=gvn@1:burn<50000000>"][::1 if verdict == "slower" else -1]
    cost = timed(pipediff, "corpus", "-b", sides[0], "-c", sides[1], "--runs", 10)
    assert cost["total"]["verdict"] == cost["passes"][0]["verdict"] == verdict
    assert [cost[family][0]["name"] for family in ("passes", "modules", "functions")] == ["burn", "a.ll", "f"]


def test_the_sides_take_turns(pipediff):
    names = [f"f{number}" for number in range(20)]
    pipediff.write("a.ll", functions(*names))
    passes = f"burn<10000000>,record<log> {PLUGIN}"
    timed(pipediff, "a.ll", "-b", passes, "-c", f"dce,{passes}", "--runs", 1)
    log = (pipediff.folder / "log").read_text().split()
    assert sorted(log) == sorted(2 * names) and log != 2 * names


needs_two_cores = pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="it needs a spare core")


@pytest.mark.parametrize("jobs", [1, pytest.param(2, marks=needs_two_cores)])
def test_spare_cores_take_whole_rounds_and_the_prefix_counts_once(pipediff, jobs):
    pipediff.write("a.ll", functions("f"))
    sides = [f"function(dce),function(burn<{rounds}>,note-core<{side}>) {PLUGIN}"
             for side, rounds in (("left", 50_000_000), ("right", 150_000_000))]
    cost = timed(pipediff, "a.ll", "-b", sides[0], "-c", sides[1], "--runs", 12, "-j", jobs)
    left, right = (sorted((pipediff.folder / side).read_text().split()) for side in ("left", "right"))
    assert left == right and (len(left), len(set(left))) == (12, jobs)
    assert cost["rounds"] == 12 and cost["total"]["verdict"] == "slower"
    assert by_name(cost["passes"])["dce"]["ratio"] == 1
    assert_rows_add_up(cost)


@needs_two_cores
def test_a_crash_in_a_round_on_a_spare_core_is_the_result(pipediff):
    pipediff.write("a.ll", functions("f"))
    module = pipediff.module("a.ll", "-b", f"burn<100000000> {PLUGIN}", "-c", "+after=burn:fail-elsewhere<log>",
                             "--runs", 12, "-j", 2, measure="time", status=1)
    assert (module["status"], module["failure"]["side"], module["failure"]["function"]) == ("crash", "candidate", "f")


def test_resolve_stops_once_the_interval_is_narrow(pipediff):
    cost = timed(pipediff, HOISTS, *PROBES, "--resolve", 100000, "--runs", 4)
    assert (cost["resolution"], cost["rounds"]) == ({"target_percent": 100000, "reached": True}, 4)


def test_resolve_adds_rounds_until_its_time_runs_out_and_says_so(pipediff):
    cost = timed(pipediff, HOISTS, "-b", "dce", "-c", "adce", "--resolve", 0.001, "--resolve-seconds", 3, "--runs", 2)
    assert cost["rounds"] > 2 and not cost["resolution"]["reached"]
    assert "ran out" in pipediff.screen
    assert_rows_add_up(cost)


def test_a_trace_has_both_sides_with_nested_spans(pipediff, real_c):
    timed(pipediff, real_c, *PROBES, "--runs", 1, "--trace", "trace.json")
    events = json.loads((pipediff.folder / "trace.json").read_text())["traceEvents"]
    threads = {event["args"]["name"]: event["tid"] for event in events if event["name"] == "thread_name"}
    assert list(threads) == ["baseline", "candidate"]
    for side, thread in threads.items():
        spans = [event for event in events if event["ph"] == "X" and event["tid"] == thread]
        assert any(span["name"].startswith("pseudo-probe") for span in spans) == (side == "candidate")
        assert any(span["args"]["function"] == "stbrp_pack_rects" for span in spans)
        ends = []
        for span in spans:
            start, end = round(1000 * span["ts"]), round(1000 * (span["ts"] + span["dur"]))
            ends = [outer for outer in ends if outer > start]
            assert all(end <= outer for outer in ends), span
            ends.append(end)


def test_valgrind_counts_exactly_and_its_counts_are_cached(pipediff, monkeypatch):
    monkeypatch.setenv("PIPEDIFF_COUNTER", "valgrind")
    pipediff.write("a.ll", functions("f"))
    arguments = ("a.ll", "-b", f"instcombine,burn<1000000>,record<log> {PLUGIN}", "-c",
                 f"instcombine,burn<2000000>,record<log> {PLUGIN}")
    cost = pipediff.ab(*arguments, measure="instructions", status=1)["time"]
    assert (cost["unit"], cost["counter"], cost["total"]["verdict"]) == ("instructions", "valgrind", "slower")
    assert_rows_add_up(cost)
    passes = by_name(cost["passes"])
    assert passes["burn"]["ratio"] == pytest.approx(2, rel=0.002)
    assert passes["instcombine"]["ratio"] == pytest.approx(1, rel=0.02)
    assert "algrind" in pipediff.screen

    (pipediff.folder / "log").unlink()
    assert pipediff.ab(*arguments, measure="instructions", status=1)["time"] == cost
    assert not (pipediff.folder / "log").exists()


def test_a_software_event_takes_the_path_of_the_hardware_counter(pipediff, monkeypatch):
    monkeypatch.setenv("PIPEDIFF_COUNTER", "software")
    arguments = ("ab", HOISTS, *burning(50_000_000), *QUIET, "--measure", "instructions")
    if re.search("software: (not permitted|this machine has none)", pipediff(*arguments, status=None).stderr):
        pytest.skip("this machine forbids perf_event_open")
    cost = pipediff.report(*arguments)["comparisons"][0]["time"]
    assert (cost["counter"], cost["passes"][0]["name"]) == ("software", "burn")
    assert_rows_add_up(cost)


def test_an_unknown_counter_is_refused(pipediff, monkeypatch):
    monkeypatch.setenv("PIPEDIFF_COUNTER", "valgrnd")
    assert "'valgrind'" in pipediff.error("ab", HOISTS, *PROBES, "--measure", "instructions")


def test_doctor_finds_the_llvms_and_counters_and_measures_the_noise(pipediff):
    text = pipediff("doctor").stdout
    assert run("llvm-config-22", "--version").stdout.strip() in text
    assert "llvm=19" in text and "valgrind: available" in text and "hardware: " in text
    assert re.search(r"Cores\s+\d+, and .* of memory: \d+ modules? at a time", text)
    assert re.search(r"resolves ±\d+\.\d+%", text)
