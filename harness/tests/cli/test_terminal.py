"""What a person at a terminal sees and does: the report, the progress bar, show, diff and Ctrl-C."""
import contextlib
import json
import os
import pty
import shlex
import signal
import subprocess
import time
from pathlib import Path

import pytest

from support import LATE_LICM, PLUGIN, PROBES, PROGRAM, ROOT, case, functions

HOISTS = case("late-licm-hoists")


def on_a_terminal(*arguments):
    ours, theirs = pty.openpty()
    output = b""
    with subprocess.Popen([PROGRAM, *arguments], stdout=theirs, stderr=theirs):
        os.close(theirs)
        with contextlib.suppress(OSError):
            while chunk := os.read(ours, 4096):
                output += chunk
    os.close(ours)
    return output.decode()


def changed_lines(diff):
    return [line for line in diff.splitlines() if line.startswith(("+", "-"))]


def test_the_verdict_comes_first_and_all_fits_one_screen(pipediff, real_cpp):
    lines = pipediff("ab", ROOT / "corpus/topics", real_cpp, *PROBES, "--runs", 2, "--codegen", "--blame", "--budget",
                     "time=none").stdout.splitlines()
    assert lines[0].startswith("CHANGED")
    assert len(lines) <= 50
    for subject in ("simplifycfg", "sample.ll", "no longer vectorised", "weighted cost", "Compile time"):
        assert any(subject in line for line in lines), subject


def test_a_suite_fits_one_screen_with_its_regression_first(pipediff):
    candidates = ("O2", "+late-licm=off", "+probes", "O1", "O3")
    arguments = ("ab", ROOT / "corpus/topics", *(f"-c{each}" for each in candidates), "--measure", "none", "--blame",
                 "--budget", "weighted-cost=0%")
    report = pipediff.report(*arguments, status=1)
    lines = pipediff.screen.splitlines()
    assert [line.split()[:2] for line in lines[:5]] == [[each["verdict"].upper(), each["name"]]
                                                        for each in report["comparisons"]]
    assert len(lines) <= 50
    regressed = next(each for each in report["comparisons"] if each["verdict"] == "regressed")
    assert lines[6].startswith(regressed["name"]) and regressed["regressions"][0]["message"] in lines[7]
    assert "over its budget" in pipediff(*shlex.split(lines[8])[1:], status=1).stdout
    assert pipediff(*arguments, "--details", status=1).stdout.count("\n  Totals ") == 5


def test_a_pipe_gets_no_progress_bar_and_no_colour(pipediff):
    done = pipediff("ab", HOISTS, *LATE_LICM, "--measure", "none")
    assert done.stderr == ""
    assert "\x1b" not in done.stdout


def test_a_terminal_gets_a_progress_bar_that_is_erased(pipediff):
    output = on_a_terminal("ab", HOISTS, *LATE_LICM, "--measure", "none")
    progress, _, report = output.rpartition("\r\x1b[K")
    assert "\r[...." in progress and "0%" in progress
    assert "CHANGED" in report.splitlines()[0]


def test_show_is_coloured_on_a_terminal(pipediff, monkeypatch):
    assert "\x1b[32m+" in on_a_terminal("show", HOISTS, *LATE_LICM)
    monkeypatch.setenv("NO_COLOR", "1")
    assert "\x1b[32m" not in on_a_terminal("show", HOISTS, *LATE_LICM)


def test_show_has_little_renumbering_noise(pipediff):
    lines = changed_lines(pipediff("show", HOISTS, "normalise", *LATE_LICM).stdout)
    assert len(lines) <= 5
    assert any(line.startswith("+") and "fmul" in line for line in lines)


def test_show_finds_the_diff_behind_a_report(pipediff):
    arguments = (case("probe-tail-call"), *PROBES, "--codegen")
    pipediff("ab", *arguments, "--measure", "none", "--json", "report.json")
    text = pipediff("show", "report.json", "evict").stdout
    assert text == pipediff("show", *arguments).stdout
    assert any(line.startswith("-") and "jmp" in line for line in changed_lines(text))


def test_show_selects_by_a_part_of_a_cpp_name(pipediff):
    pipediff.write("a.ll", functions("_Z5alphai", "_Z4betai"))
    arguments = ("show", "a.ll", "-b", "none", "-c", "instcombine")
    text = pipediff(*arguments, "-f", "alpha(").stdout
    assert "alpha" in text and "beta" not in text
    assert "'_Z4betai'" in pipediff.error(*arguments, "-f", "_Z4betaj")


def test_show_refuses_a_stale_or_foreign_report(pipediff):
    pipediff.write("a.ll", functions("f"))
    pipediff("ab", "a.ll", "-b", "none", "-c", "instcombine", "--measure", "none", "--json", "report.json")
    pipediff.write("a.ll", functions("f", "g"))
    assert "has changed since" in pipediff.error("show", "report.json")
    assert "not a pipediff report" in pipediff.error("show", pipediff.write("other.json", "[]"))
    assert "upgrade" in pipediff.error("show", pipediff.write("newer.json", '{"format": 999}'))


@pytest.mark.parametrize("count", [2**63 - 1, 2**64 - 1, -2**63])
def test_a_report_with_a_count_that_no_sum_could_hold_is_refused(pipediff, count):
    module = {"name": "a.ll", "counts": {"ir": {"baseline": -1, "candidate": count}}}
    pipediff.write("report.json", json.dumps({"format": 1, "comparisons": [{"modules": [module]}]}))
    assert "'candidate' is too large" in pipediff.error("export", "markdown", "report.json", "-o", "out")


def test_the_command_that_the_report_suggests_works(pipediff):
    pipediff.write("my corpus/a.ll", functions("f"))
    screen = pipediff("ab", "my corpus", "-b", "function(dce)", "-c", "+after=dce:instcombine", "--runs", 1).stdout
    command = screen.partition("See it: ")[2].splitlines()[0]
    done = subprocess.run(command, shell=True, capture_output=True, text=True,
                          env={**os.environ, "PATH": f"{PROGRAM.parent}:{os.environ['PATH']}"})
    assert "shl" in done.stdout, done


def processes_in(folder):
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if (process / "cwd").readlink() == folder and int(process.name) != os.getpid():
                found.append(process.name)
    return found


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interrupt_leaves_no_process_and_no_file(pipediff, monkeypatch, how):
    pipediff.write("a.ll", functions("f"))
    report = pipediff.write("out/report.json", "the last report")
    monkeypatch.setenv("TMPDIR", str(report.parent))
    command = [PROGRAM, "ab", "a.ll", "-c", f"+{PLUGIN} after=gvn@1:record<started>,hang", "--json", report, "--trace",
               "out/trace.json"]
    with subprocess.Popen(command, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
        try:
            wait_until((pipediff.folder / "started").exists)
            assert len(processes_in(pipediff.folder)) > 1
        finally:
            process.send_signal(how)
    assert process.returncode in (-how, 128 + how)
    wait_until(lambda: not processes_in(pipediff.folder))
    assert [path.read_text() for path in report.parent.iterdir()] == ["the last report"]
