"""The shells and the man page know all that --help does."""
import os
import pty
import re
import select
import shlex
import subprocess

import pytest

from support import PROGRAM, ROOT, TIME_LIMIT, run

SET_UP = {
    "bash": (["bash", "--norc", "-i"], f"source {shlex.quote(str(ROOT / 'packaging/pipediff.bash'))}"),
    "zsh": (["zsh", "-fi"], "fpath+=($PWD); autoload compinit; compinit -uD"),
}
TYPED_AND_COMPLETED = [
    ("pipel", "pipeline"),
    ("ab --bla", "ab --blame"),
    ("ab --measure ins", "ab --measure instructions"),
    ("ab --measure=no", "ab --measure=none"),
    ("ab --ignore flags,me", "ab --ignore flags,metadata"),
    ("ab --blame mod", "ab --blame module.ll"),
    ("ab --json=mod", "ab --json=module.ll"),
    ("ab a.ll -c +prob", "ab a.ll -c +probes"),
    ("ab a.ll -c +drop=licm --code", "ab a.ll -c +drop=licm --codegen"),
    ("emit no", "emit none"),
    ("export -o out mark", "export -o out markdown"),
    ("export markdown mod", "export markdown module.ll"),
    ("baseline acc", "baseline accept"),
]


def commands(pipediff):
    names = re.findall(r"^  (\w+)  ", pipediff("--help").stdout.split("Subcommands:")[1], re.MULTILINE)
    assert "ab" in names
    return names


def options(pipediff, command):
    lines = re.findall(r"^  (-\S+)", pipediff(command, "--help").stdout, re.MULTILINE)
    return {name for line in lines for name in line.split(",")} - {"-h"}


def test_completion_offers_every_command_and_option(pipediff):
    assert pipediff("--complete", "").stdout.split() == commands(pipediff)
    for command in commands(pipediff):
        assert set(pipediff("--complete", command, "-").stdout.split()) == options(pipediff, command)


@pytest.mark.parametrize("shell", SET_UP)
def test_the_tab_key(pipediff, shell):
    pipediff.write("module.ll", "")
    pipediff.write("_pipediff", (ROOT / "packaging/pipediff.zsh").read_text())
    command, set_up = SET_UP[shell]
    # Ctrl-A goes to the start of the completed line, where an echo is put in.
    keys = "".join(f"pipediff {typed}\t\x01echo >>lines \n" for typed, _ in TYPED_AND_COMPLETED)
    environment = {"PATH": f"{PROGRAM.parent}:/usr/bin:/bin", "TERM": "xterm", "HOME": str(pipediff.folder)}
    ours, theirs = pty.openpty()
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment,
                          start_new_session=True) as process:
        os.write(ours, f"{set_up}\n{keys}exit\n".encode())
        for _ in range(10 * TIME_LIMIT):
            if select.select([ours], [], [], 0.1)[0]:
                os.read(ours, 1 << 16)
            elif process.poll() is not None:
                break
        process.kill()
    completed = (pipediff.folder / "lines").read_text().splitlines()
    assert completed == [f"pipediff {line}" for _, line in TYPED_AND_COMPLETED]


def test_the_man_page_is_valid_and_has_every_option_under_its_command(pipediff):
    page = pipediff.write("pipediff.1", pipediff("--man").stdout)
    faults = run("mandoc", "-Tlint", "-Wwarning", page, status=None).stdout.splitlines()
    assert [fault for fault in faults if "missing date" not in fault] == []
    text = re.sub(".\b", "", run("mandoc", "-Tascii", page).stdout)
    sections = dict(re.findall(r"^   pipediff (\w+)\n(.*?)(?=^ {0,3}\S)", text, re.MULTILINE | re.DOTALL))
    assert list(sections) == commands(pipediff)
    for command, section in sections.items():
        assert options(pipediff, command) - {"--help"} <= set(re.findall(r"-[-\w]+", section))
