"""What the benchmark scripts share: running and timing commands, and the corpus."""
import json
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Mapping, Optional, Sequence, Union

BENCH = Path(__file__).resolve().parent
BUILD = BENCH.parent.parent / "build"
PIPEDIFF = BUILD / "bin" / "pipediff"
Word = Union[str, Path]


@dataclass
class Usage:
    wall: float
    cpu: float
    peak_mib: float  # Of the largest process.


def measure(command: Sequence[Word], environment: Optional[Mapping[str, str]] = None) -> Usage:
    """Runs a command without its output. Exit status 1, a regression, is no failure."""
    start = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, env={**os.environ, **(environment or {})})
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in (0, 1):
        sys.exit(f"{command[0]} ended with status {child.returncode}")
    return Usage(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def ab(*arguments: Word, cache: Optional[Path] = None) -> tuple[Usage, list[Any]]:
    """Runs `pipediff ab`, with an empty cache unless one is given, and returns its comparisons."""
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch) / "report.json"
        usage = measure([PIPEDIFF, "ab", *arguments, "--json", report], {"PIPEDIFF_CACHE": str(cache or scratch)})
        return usage, json.loads(report.read_text())["comparisons"]


def corpus(kind: str, *names: str) -> list[Path]:
    """The "real" or "small" modules of make-corpus, which is run on first use."""
    folder = Path(os.environ.get("PIPEDIFF_BENCH_CORPUS", BUILD / "bench-corpus"))
    if not (folder / "small").is_dir():
        subprocess.run([BENCH / "make-corpus", folder], check=True)
    return [folder / kind / f"{name}.bc" for name in names] or sorted((folder / kind).glob("*.bc"))


def report(subject: str, figure: str, target: str, met: bool) -> None:
    print(f"{subject:<44} {figure:<48} target {target:<12} {'met' if met else 'MISSED'}", flush=True)
