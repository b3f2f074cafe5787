#!/usr/bin/env python3
"""Plants a step in 60 nights of this machine's real noise, and counts what `pipediff history check` says each night.

The nights are 60 real timed runs of one comparison. The first trial keeps their order; the others shuffle them.
As under scripts/nightly, each night also has a count of instructions, drawn from 20 real ones.
Target: the step is found within three nights of its commit, with at most one false alert.
"""
import argparse
import copy
import json
import random
import statistics
import subprocess
import sys
import tempfile
from datetime import date, timedelta
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = ROOT / "build/bin/pipediff"
NIGHTS = 60
COUNTS = 20
PLANTED_IN = "instcombine"


def real_runs(paths: list[Path], *options: str) -> list[Any]:
    for path in paths:
        if not path.exists():
            subprocess.run([PROGRAM, "ab", ROOT / "corpus/sample.cpp", "-c", "+probes", *options, "-j1",
                            "--budget=time=none", "--json", path], check=True, stdout=subprocess.DEVNULL)
    return [json.loads(path.read_text()) for path in paths]


def noise_percent(reports: list[Any]) -> float:
    ratios: list[float] = [report["comparisons"][0]["time"]["total"]["ratio"] for report in reports]
    return 100 * statistics.stdev(ratios) / statistics.mean(ratios)


def slowed(report: Any, percent: float, spread: bool) -> Any:
    report = copy.deepcopy(report)
    costs = report["comparisons"][0]["time"]
    extra = costs["total"]["candidate"] * percent / 100
    for row in [costs["total"], *(row for row in costs["passes"] if spread or row["name"] == PLANTED_IN)]:
        row["candidate"] += row["candidate"] * percent / 100 if spread else extra
    return report


def alerts_by_night(nights: list[list[Any]]) -> list[list[dict[str, Any]]]:
    """Each alert is a shift, with the trend's `metric` and, as `of_pass`, its pass."""
    alerts = []
    with tempfile.TemporaryDirectory() as name:
        report_file, trends_file = Path(name, "report.json"), Path(name, "trends.json")
        history = [str(PROGRAM), "history", f"--history={name}/history.sqlite"]
        for night, reports in enumerate(nights):
            for report in reports:
                report_file.write_text(json.dumps(report))
                subprocess.run([*history, "add", report_file, f"--commit={night}",
                                f"--date={date(2027, 1, 1) + timedelta(night)}"], check=True)
            check = subprocess.run([*history, "check", "--points=1", "--json", trends_file], stdout=subprocess.DEVNULL)
            alerts.append([{**shift, "metric": trend["metric"], "of_pass": trend.get("pass")}
                           for trend in json.loads(trends_file.read_text())["trends"]
                           for shift in trend["shifts"] if shift["alert"]])
            assert check.returncode == bool(alerts[-1])
    return alerts


def trial(nights: list[list[Any]], planted: int, percent: float, spread: bool) -> tuple[int, int, bool]:
    """The nights it took (the step's own is the first; 0 for never), the false alerts, and whether the pass was named.

    An alert is true only if it is for the total or a slowed pass, and its range holds the commit.
    """
    took, false_alerts, named = 0, 0, False
    nights = nights[:planted] + [[slowed(report, percent, spread) for report in night] for night in nights[planted:]]
    for night, alerts in enumerate(alerts_by_night(nights)):
        for alert in alerts:
            if (percent > 0 and alert["metric"] == "time" and (spread or alert["of_pass"] in (None, PLANTED_IN))
                    and int(alert["from_commit"]) < planted <= int(alert["to_commit"])):
                took = took or night - planted + 1
                named = named or PLANTED_IN in (alert["of_pass"], alert.get("pass"))
            else:
                false_alerts += 1
                print(f"planted at {planted}, false on night {night}: {alert['message']}")
    return took, false_alerts, named


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nights", type=Path, default=ROOT / "build/real-nights", help="where the real runs are kept")
    parser.add_argument("--rounds", type=int, default=8, help="timed rounds of each real run")
    parser.add_argument("--trials", type=int, default=20)
    parser.add_argument("--step", type=float, default=0.5, help="percent; with 0, every alert is false")
    parser.add_argument("--spread", action="store_true", help="slow every pass a little, not one by much")
    parser.add_argument("--no-count", action="store_true", help="nights have times alone")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()

    reports = real_runs([options.nights / f"{night:02}.json" for night in range(NIGHTS)], f"--runs={options.rounds}")
    print(f"noise of the total time from night to night: {noise_percent(reports):.2f}%")
    counts = real_runs([options.nights / f"count-{run:02}.json" for run in range(0 if options.no_count else COUNTS)],
                       "--measure=instructions", "--no-cache")
    if counts:
        print(f"noise of the total count: {noise_percent(counts):.6f}%")
    chance = random.Random(options.seed)
    results = []
    for _ in range(options.trials):
        nights = [[chance.choice(counts), report] if counts else [report] for report in reports]
        results.append(trial(nights, chance.randrange(15, NIGHTS - 5), options.step, options.spread))
        chance.shuffle(reports)
    took, false_alerts, named = zip(*results)
    met = sum((1 <= delay <= 3 or options.step == 0) and false <= 1 for delay, false, _ in results)
    print("nights to find it (0: never):", *took)
    print("false alerts:", *false_alerts)
    print(f"the pass was named in {sum(named)} trials; the target was met in {met} of {options.trials}")
    return 0 if met >= 0.9 * options.trials else 1


if __name__ == "__main__":
    sys.exit(main())
