"""--bisect and --build."""
import os
import re

import pytest
from nightly_support import MODULE
from support import PLUGIN, PROGRAM, run


@pytest.mark.parametrize("arguments, status", [
    (["-c", "none", "--expect=same"], 0),
    (["-c", "instsimplify", "--expect=same"], 1),
    (["-c", f"crash {PLUGIN}"], 1),
    (["-c", "none", "--build=exit 3"], 125),
    (["-c", "none llvm=./unbuilt"], 125),
    (["-c", "none plugin=./unbuilt.so"], 125),
    (["-c", "a-pass-of-a-later-commit"], 125),
    (["-c", f"crash {PLUGIN}", "-b", f"crash {PLUGIN}"], 125),
    (["-c", "none", "--no-such-option"], 128),
    (["-c", "none", "missing.ll"], 128),
])
def test_exit_status(pipediff, arguments, status):
    baseline = [] if "-b" in arguments else ["-b", "none"]
    done = pipediff("ab", pipediff.write("m.ll", MODULE), *baseline, *arguments, "--measure=none", "--bisect",
                    status=status)
    assert bool(done.stderr) == (status > 1)


def test_a_cost_that_may_be_over_its_budget_is_skipped(pipediff):
    # Both sides are one run, but a count's interval always reaches a little above zero.
    arguments = ["ab", pipediff.write("m.ll", MODULE), "-b", "instsimplify", "-c", "instsimplify",
                 "--measure=instructions", "--bisect"]
    assert "either side" in pipediff(*arguments, "--budget=time=0", status=125).stderr
    pipediff(*arguments, "--budget=time=5")


def test_a_failed_build_is_an_error_outside_a_bisection(pipediff):
    assert "no good" in pipediff.error("ab", pipediff.write("m.ll", MODULE), "-c", "O1", "--build=echo no good; false")


def test_the_command_of_an_alert_finds_the_commit(pipediff, monkeypatch):
    """The "compiler" under test is a recipe for the input, so that no commit needs LLVM to be built."""
    monkeypatch.setenv("PATH", f"{PROGRAM.parent}:{os.environ['PATH']}")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(pipediff.write("config", "[user]\nname = t\nemail = t@example.com")))
    run("git", "init", "-q")
    commits = []
    for number in range(8):
        source = MODULE.replace("@g", "@slow" if number >= 5 else "@g") + f"; {number}\n"
        pipediff.write("build.sh", "exit 1" if number == 3 else f"cat >m.ll <<'END'\n{source}END\n")
        run("git", "add", "build.sh")
        run("git", "commit", "-q", "--allow-empty", "-m", number)
        commits.append(run("git", "rev-parse", "HEAD").stdout.strip())
        if number in (0, 1, 2, 7):
            night = pipediff("ab", "m.ll", "-b", "none", "-c", f"sneak<slow> {PLUGIN}", "--measure=none",
                             "--build=sh build.sh", "--history=h.db", "--commit", commits[-1], status=number // 7)
    command = re.search("git bisect start .*", night.stdout)[0]
    assert f"{commits[5]} is the first bad commit" in run("sh", "-c", command).stdout
