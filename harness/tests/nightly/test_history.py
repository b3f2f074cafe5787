"""`pipediff history`, over made-up nights."""
import random
import shutil
import sqlite3
from pathlib import Path

import pytest
from nightly_support import FORMAT_1, add_arguments, night_report, write_suite


def add(pipediff, reports, *options, first=0):
    for day, report in enumerate(reports, first):
        pipediff(*add_arguments(pipediff, day, report, *options))


def trends(pipediff, *options):
    return pipediff.report("history", "--history=h.db", *options)["trends"]


def shifts(pipediff, *options):
    return {(trend["metric"], trend.get("pass"), trend["of"]): trend["shifts"]
            for trend in trends(pipediff, *options) if trend["shifts"]}


def noisy(levels):
    chance = random.Random(1)
    return [night_report(licm=level, noise=chance.gauss(0, 0.05)) for level in levels]


def test_a_step_is_told_once_with_its_commits_its_pass_and_a_bisection(pipediff):
    alerts = {}
    for day, report in enumerate(noisy([1] * 12 + [1.5] * 5)):
        add(pipediff, [report], "--build=ninja -C out", first=day)
        check = pipediff("history", "check", "--history=h.db", status=None)
        assert check.returncode == bool(check.stdout)
        if check.stdout:
            alerts[day] = check.stdout
    assert list(alerts) == [13]
    assert "between c11 (2027-01-12) and c12 (2027-01-13), mostly in licm" in alerts[13]
    assert f"git bisect start c12 c11 && git bisect run pipediff ab {Path('m.ll').absolute()}" in alerts[13]
    assert "--build 'ninja -C out'" in alerts[13] and "--budget=time=1.2" in alerts[13]
    found = shifts(pipediff)
    assert list(found) == [("time", None, "overhead"), ("time", "licm", "overhead")]
    assert all(step["after"] - step["before"] == pytest.approx(0.5, abs=0.1) for (step,) in found.values())


@pytest.mark.parametrize("level, excused", [(1, True), (3, False)])
def test_the_end_of_a_brief_fall_is_no_alert_unless_it_overshoots(pipediff, level, excused):
    add(pipediff, noisy([1] * 8 + [0] * 3 + [level] * 2))
    assert shifts(pipediff)["time", None, "overhead"][-1]["alert"] != excused


def test_slow_drift_is_found(pipediff):
    add(pipediff, noisy([day * 0.04 for day in range(30)]))
    (drift,) = shifts(pipediff)["time", None, "overhead"]
    assert (drift["kind"], drift["pass"]) == ("drift", "licm")
    assert drift["after"] - drift["before"] == pytest.approx(1.16, abs=0.2)


def test_a_count_that_grows_on_both_sides_alerts_on_its_first_night(pipediff):
    add(pipediff, [night_report(), night_report(ir=(1100, 1100))])
    assert "ir of the baseline: a step of +10.0%" in pipediff("history", "check", "--history=h.db", status=1).stdout
    assert shifts(pipediff, "--least=20%") == {}


def test_an_improvement_is_shown_and_is_no_alert(pipediff):
    add(pipediff, [night_report(), night_report(ir=(1000, 900))])
    assert pipediff("history", "check", "--history=h.db").stdout == ""
    assert "↓ ir: a step of -10.00%" in pipediff("history", "--history=h.db").stdout


@pytest.mark.parametrize("digests, alert", [("aaaab", False), ("abcde", True)])
def test_another_corpus_excuses_a_step_unless_it_changes_every_night(pipediff, digests, alert):
    add(pipediff, [night_report(ir=(1000, 1000 + 100 * (day == 4)), digest=digests[day]) for day in range(5)])
    ((step,),) = shifts(pipediff).values()
    assert (step["alert"], "excuse" in step) == (alert, not alert)


def test_machines_and_counters_are_never_compared(pipediff):
    add(pipediff, [night_report(counter="valgrind")] * 2, "--machine=old")
    add(pipediff, [night_report(counter="hardware", licm=50)] * 2, "--machine=old", first=2)
    add(pipediff, [night_report(counter="valgrind", licm=50, ir=(5, 9))] * 2, "--machine=new", first=4)
    assert shifts(pipediff) == {}
    assert [(trend["machine"], trend["counter"], trend["nights"]) for trend in trends(pipediff, "--metric=time")] == [
        ("new", "valgrind", 2), ("old", "hardware", 2), ("old", "valgrind", 2)]


def test_nights_go_by_date_and_one_added_twice_counts_once(pipediff):
    for day in (2, 0, 1, 0):
        add(pipediff, [night_report(licm=day)], first=day)
    (licm,) = trends(pipediff, "--pass=licm", "--of=candidate")
    assert [(point["commit"], point["value"]) for point in licm["points"]] == [("c0", 10), ("c1", 11), ("c2", 12)]


def test_a_run_adds_its_night_and_fails_on_an_alert(pipediff):
    suite = write_suite(pipediff, "sneak<f>")
    pipediff("run", suite, "--history=h.db", "--commit=a", "--date=2020-01-01")
    with sqlite3.connect("h.db") as database:
        database.execute("UPDATE readings SET candidate = baseline")
    report = pipediff.report("run", suite, "--history=h.db", "--commit=b", status=1)
    assert {regression["kind"] for regression in report["comparisons"][0]["regressions"]} == {"history"}
    assert [point["commit"] for point in report["trends"][0]["points"]] == ["a", "b"]
    assert "git bisect start b a" in pipediff.screen


def test_the_command_for_a_program_names_all_its_inputs(pipediff):
    reports = [night_report(), night_report(ir=(1000, 1100))]
    reports[1]["comparisons"][0]["modules"][0]["more_inputs"] = ["/src/n.ll"]
    add(pipediff, reports)
    assert "m.ll /src/n.ll -b" in pipediff("history", "check", "--history=h.db", status=1).stdout


def test_names_stay_text(pipediff):
    name = "'); DROP TABLE nights; --\x1b[2J"
    add(pipediff, [night_report(name=name)], "--machine", name)
    trend = trends(pipediff, "--comparison", name, "--machine", name)[0]
    assert trend["comparison"] == trend["machine"] == name
    assert "\x1b" not in pipediff.screen


def test_format_1_opens_and_grows(pipediff):
    shutil.copy(FORMAT_1 / "history.sqlite", "h.db")
    add(pipediff, [night_report(licm=3)], "--machine=m", first=2)
    assert [point["value"] for point in trends(pipediff, "--pass=licm")[0]["points"]] == [1, 2, 3]


@pytest.mark.parametrize("statement, complaint", [("PRAGMA user_version = 2", "format 2"),
                                                  ("PRAGMA application_id = 0", "another program's")])
def test_a_file_that_is_not_ours_to_read_is_left_alone(pipediff, statement, complaint):
    add(pipediff, [night_report()])
    sqlite3.connect("h.db").execute(statement)
    before = Path("h.db").read_bytes()
    assert complaint in pipediff.error("history", "--history=h.db")
    assert complaint in pipediff.error(*add_arguments(pipediff, 1, night_report()))
    assert Path("h.db").read_bytes() == before


@pytest.mark.parametrize("arguments, complaint", [
    (["--history=none.db"], "there is no history"),
    (["--history=night-0.json"], "not a database"),
    (["--history=h.db", "--pass=lcim"], "'licm'"),
    (["--history=h.db", "--comparison=d"], "unknown comparison"),
    (["--history=h.db", "--least=0"], "above 0"),
    (["add", "night-0.json", "--history=h.db"], "--commit"),
    (["add", "night-0.json", "--history=h.db", "--commit=a", "--date=1/2/27"], "not a date"),
])
def test_wrong_calls(pipediff, arguments, complaint):
    add(pipediff, [night_report()])
    assert complaint in pipediff.error("history", *arguments)


@pytest.mark.parametrize("seconds, alerts", [(0.5, [12]), (5, [12, 13])])
def test_counts_tell_a_step_first_and_time_only_if_it_is_far_larger(pipediff, seconds, alerts):
    told = []
    for day, report in enumerate(noisy([1] * 12 + [1 + seconds] * 4)):
        add(pipediff, [night_report(counter="valgrind", licm=1 + 0.5 * (day >= 12))], first=day)
        add(pipediff, [report], first=day)
        if pipediff("history", "check", "--history=h.db", status=None).returncode == 1:
            told.append(day)
    assert told == alerts
    assert {(trend["counter"], trend["nights"]) for trend in trends(pipediff, "--metric=time")} == {
        ("cpu-time", 16), ("valgrind", 16)}
