"""Runs pipediff and LLVM's own tools, and reads what they write."""
import json
import os
import subprocess
from pathlib import Path

import jsonschema

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / os.environ.get("PIPEDIFF_BUILD", "build")
PROGRAM = BUILD / "bin/pipediff"
CASES = ROOT / "harness/tests/cases"
SAMPLE = ROOT / "corpus/sample.cpp"
PLUGIN_FILE = BUILD / "tests/test-passes.so"
PLUGIN = f'"plugin={PLUGIN_FILE}"'
PROBES = ("-b", "O2", "-c", "+probes")
LATE_LICM = ("-b", "lto<O3> late-licm=off", "-c", "lto<O3>")
SCHEMA = json.loads((ROOT / "reports/report.schema.json").read_text())

# Only a test that hangs gets here. The first use of another LLVM builds a worker, which takes minutes.
TIME_LIMIT = 1500


def case(name):
    return CASES / name / "input.ll"


def run(*command, status=0, stdin=None, **options):
    """Runs a command, and checks its exit status unless that is None. Bytes that are not UTF-8 survive in the text."""
    done = subprocess.run([str(word) for word in command], input=stdin, capture_output=True, encoding="utf-8",
                          errors="surrogateescape", timeout=TIME_LIMIT, **options)
    if status is not None:
        assert done.returncode == status, f"{done.args}\n{done.stdout[-3000:]}\n{done.stderr[-3000:]}"
    return done


def front_end(source, output, *flags):
    """Unoptimised IR, as text."""
    run("clang-22", "-O2", "-w", *flags, "-Xclang", "-disable-llvm-passes", "-S", "-emit-llvm", source, "-o", output)
    return output


def opt(passes, module, *flags):
    return run("opt-22", f"-passes={passes}", *flags, "-S", module).stdout


def functions(*names):
    """A module of small functions that instcombine changes."""
    return "".join(f'define i32 @"{name}"(i32 %x) {{\n  %y = mul i32 %x, 2\n  ret i32 %y\n}}\n' for name in names)


def read_report(path):
    """A JSON report, checked against the schema."""
    report = json.loads(Path(path).read_text(encoding="utf-8"))
    jsonschema.Draft7Validator(SCHEMA).validate(report)
    return report


def by_name(entries):
    return {entry["name"]: entry for entry in entries}


def pair(baseline, candidate):
    return {"baseline": baseline, "candidate": candidate}


class Pipediff:
    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *arguments, status=0):
        """The finished process, with `stdout` and `stderr` as text."""
        return run(PROGRAM, *arguments, status=status)

    def error(self, *arguments):
        """The message of a call that must be refused."""
        return self(*arguments, status=2).stderr

    def report(self, *arguments, status=0):
        """The JSON report of any command that takes --json. The terminal's report is left in `screen`."""
        path = self.folder / ".report.json"
        path.unlink(missing_ok=True)
        done = self(*arguments, "--json", path, status=status)
        self.screen = done.stdout
        assert path.exists(), done.stderr
        return read_report(path)

    def ab(self, *arguments, measure="none", status=0):
        """The one comparison of an `ab` run, which is not timed unless `measure` says so."""
        (comparison,) = self.report("ab", *arguments, "--measure", measure, status=status)["comparisons"]
        return comparison

    def module(self, *arguments, **options):
        """The one module of an `ab` run."""
        (module,) = self.ab(*arguments, **options)["modules"]
        return module

    def write(self, name, text):
        """Makes a file in the test's folder, and returns its path."""
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path
