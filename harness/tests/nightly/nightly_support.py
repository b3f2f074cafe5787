"""Small suites, made-up nights, and ways to make a writer fail."""
import json
import resource
import signal
import subprocess
from datetime import date, timedelta
from pathlib import Path

from support import PLUGIN, PROGRAM

FORMAT_1 = Path(__file__).parent / "format-1"

MODULE = """
define i32 @f(i32 %x) {
  %y = add i32 %x, 0
  ret i32 %y
}
define i32 @g(i32 %x) {
  ret i32 %x
}
"""


def write_suite(pipediff, passes, baseline="no-op-function", settings='measure = "none"'):
    """One comparison, "c", over the folder `in`. `sneak<NAME>` adds one instruction to that function."""
    if not (pipediff.folder / "in").exists():
        pipediff.write("in/m.ll", MODULE)
    return pipediff.write("suite.toml", f"""inputs = "in"
{settings}
[[comparison]]
name = "c"
baseline = 'function({baseline}) {PLUGIN}'
candidate = 'function({passes}) {PLUGIN}'
""")


def cost(name, baseline, candidate, error):
    change = candidate - baseline
    return {"name": name, "baseline": baseline, "candidate": candidate, "change_low": change - error,
            "change_high": change + error}


def night_report(licm=0.0, noise=0.0, ir=(1000, 1000), counter="cpu-time", digest="0", name="c", passes=0):
    """A baseline of 100 seconds, to which the candidate adds `licm` in that pass and `noise` in another."""
    return {"format": 1, "started": "2027-01-01T00:00:00Z", "comparisons": [{
        "name": name, "baseline": "default<O2>", "candidate": "default<O2> probes",
        "counts": {"ir": {"baseline": ir[0], "candidate": ir[1]}},
        "modules": [{"name": "m.ll", "input": "m.ll", "input_digest": digest, "status": "same"}],
        "time": {"counter": counter, "total": cost("total", 100, 100 + licm + noise, 0.1),
                 "passes": [cost("licm", 10, 10 + licm, 0.05), cost("gvn", 90, 90 + noise, 0.1),
                            *(cost(f"pass-{i}", 1, 1, 0.1) for i in range(passes))]}}]}


def add_arguments(pipediff, day, report, *options):
    path = pipediff.write(f"night-{day}.json", json.dumps(report))
    return ["history", "add", path, "--history=h.db", f"--commit=c{day}",
            f"--date={date(2027, 1, 1) + timedelta(day)}", *options]


def start(*arguments, **options):
    return subprocess.Popen([PROGRAM, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True,
                            **options)


def disk_full_at(size, fatal=False):
    """For `preexec_fn`. A write beyond that size fails, or if `fatal` kills its process then and there."""
    def limit():
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL if fatal else signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))
    return limit
