"""Lays out small inputs under the names that the manual uses, in the current folder."""
import re
import shlex
import shutil
from pathlib import Path

from support import CASES, PROGRAM, ROOT, case, run

MODULE = case("probe-switch-table")
PLACEHOLDERS = {"-c VARIANT": "-c +probes", "VARIANT": "O2", "INPUT": "input.ll", "A B": "input.ll other.ll",
                "add CORPUS": "add new", "CORPUS": "src", "FUNCTION": "coin_weight", "FORMAT": "html",
                "SOURCE": "main.c", "ab|run ARGUMENT": "run SUITE.toml"}

SUITE = """
runs = 2
budget = { time = "none" }
[[comparison]]
inputs = "topics"
candidate = "+probes"
"""

# Searches that would go on for minutes get a second.
PIPEDIFF = """
case " $* " in
  *" --resolve-seconds"* | *" --seconds"*) ;;
  *" --resolve"*) set -- "$@" --resolve-seconds 1 ;;
  " reduce "*) set -- "$@" --seconds 1 ;;
esac
"""


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


def link(name, target):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).symlink_to(target)


def launcher(name, *command, first=""):
    write(name, f'#!/bin/sh\n{first}\nexec {shlex.join(map(str, command))} "$@"\n')
    Path(name).chmod(0o755)


def lay_out_corpus(text):
    Path("corpus/topics").mkdir(parents=True)
    for topic in (ROOT / "corpus/topics").iterdir():
        if topic.name in text or topic.stem in ("late-licm-hoists", "probe-switch-table"):
            shutil.copy(topic, "corpus/topics")
    for name in ("corpus.toml", "sample.cpp"):
        shutil.copy(ROOT / "corpus" / name, "corpus")
    write("corpus/debian.toml", f'[[module]]\nname = "MODULE"\nsource = "{MODULE.with_suffix(".c")}"\n')
    programs = re.findall(r'^name = "(.*)"', (ROOT / "corpus/programs.toml").read_text(), re.MULTILINE)
    write("corpus/programs.toml", "".join(f'[[program]]\nname = "{name}"\nsource = ["../main.c", "../hash.c"]\n'
                                          for name in programs))
    write("corpus/suite.toml", SUITE)
    write("corpus/nightly.toml", SUITE)
    write("SUITE.toml", SUITE.replace("topics", "corpus/topics"))
    for name in ("srv/corpus", "usr/share/pipediff/corpus"):
        link(name, Path("corpus").resolve())


def lay_out_programs():
    here = Path.cwd()
    launcher("bin/pipediff", PROGRAM, first=PIPEDIFF)
    link("build/bin/pipediff", here / "bin/pipediff")
    launcher("scripts/nightly", ROOT / "scripts/nightly", "--pipediff", PROGRAM, "--suite=corpus/nightly.toml",
             "--reports=reports/nightly", "--source=.")
    launcher("scripts/cluster", ROOT / "scripts/cluster", "--pipediff", PROGRAM)
    link("bin/pipediff-nightly", here / "scripts/nightly")
    link("srv/pipediff", here)
    for tree in ("llvm/build", "srv/build"):
        link(f"{tree}/lib", run("llvm-config-22", "--libdir").stdout.strip())
        write(f"{tree}/build.ninja", "")


def lay_out_checkout():
    run("git", "init")
    for tag in ("GOOD", "between", "BAD"):
        run("git", "-c", "user.name=a", "-c", "user.email=a", "commit", "--allow-empty", "-m", tag)
        run("git", "tag", tag)
    link("srv/llvm-project", Path.cwd())


def lay_out(text):
    """For a page with that text."""
    write("main.c", "int hash(int);\nint main(int count, char **words) { return hash(count) != 31; }\n")
    write("hash.c", "int hash(int x) { return x * 31; }\n")
    write("src/coins.c", MODULE.with_suffix(".c").read_text())
    link("harness/tests/cases", CASES)
    link("packaging", ROOT / "packaging")
    lay_out_corpus(text)
    lay_out_programs()
    lay_out_checkout()


def supply_files(command):
    """Makes the modules and reports that a command reads, if no earlier command wrote them."""
    words = shlex.split(command, comments=True)
    for before, word in zip(words, words[1:]):
        if before in ("-o", "--json", ">") or not re.fullmatch(r"\w[\w.-]*", word) or Path(word).exists():
            continue
        if word.endswith((".ll", ".c")):
            shutil.copy(MODULE.with_suffix(Path(word).suffix), word)
        elif word.endswith(".json"):
            run(PROGRAM, "run", "SUITE.toml", "--json", word)


def with_stand_ins(command):
    """A synopsis loses its optional parts and gets values, and the manual's absolute paths lead here."""
    command = re.sub(r" \[[-A-Z][^]]*\]", "", command).replace("...", "")
    for placeholder, value in PLACEHOLDERS.items():
        command = re.sub(rf"(?<= ){re.escape(placeholder)}(?= |$)", value, command)
    return re.sub(r"(?<![\w/])(?=/srv/|/usr/share/pipediff/)", str(Path.cwd()), command.replace("$HOME", "$PWD"))
