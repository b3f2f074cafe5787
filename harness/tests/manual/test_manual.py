"""Runs the commands of README.md and docs/, each page in order in a folder of its own."""
import os
import re
import shlex
from pathlib import Path

import pytest

import stand_ins
from support import PROGRAM, ROOT, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)

RUN = "|".join([r"(build/bin/)?pipediff ", "pipediff-nightly", r"\S*scripts/(nightly|cluster)",
                "git bisect ", "source packaging/", "/usr/share/benchmark/compare.py"])
ONLY_PARSED = r"pipediff reduce .*--(slow|execute)"  # These need a slow pass or a miscompile; test_reduce.py has them.
NOT_RUN = "|".join([
    r"scripts/(build|run|test|lint|fuzz|sanitize)|cpack |cmake --install |git clone ",  # They build pipediff.
    r"harness/bench/",  # Benchmarks take minutes.
    r"sudo |curl |llvm-test-suite/|.*://",  # These need root, a server or another project.
])


def commands_in_block(language, block):
    lines = re.sub(r"\\\n\s*", "", block).splitlines()
    if any(line.startswith("$ ") for line in lines):
        return [line[2:] for line in lines if line.startswith("$ ")]
    # A block with no language may also hold a file or a diagram.
    lines = [re.sub(r"^([\d*]+ +){5}", "", line) for line in lines if line.strip() and not line.startswith("#")]
    return [re.split(r" {3,}|  # ", line)[0] for line in lines
            if language == "sh" or (not language and re.match(RUN, line))]


def commands_in(text):
    """Each command, and whether it is whole. Running text also merely mentions some, such as `pipediff run`."""
    for language, block, span in re.findall(r"^```(\w*)\n(.*?)^```$|`([^`]+)`", text, re.MULTILINE | re.DOTALL):
        yield from ((command, True) for command in commands_in_block(language, block))
        if span.startswith("pipediff "):
            yield " ".join(span.replace("\\|", "|").split()), len(span.split()) > 3


@every_page
def test_the_commands_run(pipediff, monkeypatch, page):
    monkeypatch.setenv("PATH", f"{pipediff.folder}/bin:/usr/bin:{os.environ['PATH']}")
    stand_ins.lay_out(page.read_text())
    for written, is_whole in commands_in(page.read_text()):
        if not is_whole or re.match(NOT_RUN, written):
            continue
        assert re.match(RUN, written), f"say in this test whether to run: {written}"
        command = stand_ins.with_stand_ins(written)
        if re.match(ONLY_PARSED, written):
            assert "missing.ll" in run("bash", "-c", command.replace("input.ll", "missing.ll"), status=2).stderr
            continue
        stand_ins.supply_files(command)
        done = run("bash", "-o", "pipefail", "-c", command, status=None)
        # Only pipediff's own status 1 is a result, a regression or a difference, and it comes with no complaint.
        complaints = [line for line in done.stderr.splitlines() if "building the worker" not in line]
        assert done.returncode == 0 or (done.returncode == 1 and not complaints), f"{command}\n{done.stderr}"


@every_page
def test_commands_and_options_are_real(page):
    """Also those that are only mentioned, and the optional parts of a synopsis."""
    for written, _ in commands_in(page.read_text()):
        unquoted = re.sub(r"'[^']*'|\"[^\"]*\"|\$\(.*?\)", "", written)
        for call in re.findall(r"(?<![\w-])pipediff ([a-z][^|&;]*)", unquoted):
            command, *words = re.sub(r"[][]", " ", call).split()
            assert command in run(PROGRAM, "--complete", "").stdout.split(), written
            known = run(PROGRAM, "--complete", command, "-").stdout.split()
            assert [word for word in words if word.startswith("--") and word.split("=")[0] not in known] == [], written


@every_page
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text()] == []


def test_the_first_result_is_as_the_readme_shows_it(pipediff):
    command, shown = re.search(r"^\$ (.*?)\n(.*?)^```", PAGES[0].read_text(), re.MULTILINE | re.DOTALL).groups()
    Path("corpus").symlink_to(ROOT / "corpus")
    printed = pipediff(*shlex.split(command)[1:], status=None).stdout
    # Times vary, and with them the verdict.
    lasting = [line for line in shown.splitlines()[1:] if line and not re.search(r"\d [mµ]?s\b|compile cost", line)]
    assert lasting and [line for line in lasting if line not in printed.splitlines()] == []
