#!/usr/bin/env python3
"""Times `pipediff history` over 1,000 nights of five comparisons with every pass of O2. Target: under a second."""
import json
import random
import sqlite3
import subprocess
import sys
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = ROOT / "build/bin/pipediff"
NIGHTS = 1000
COMPARISONS = 5
NIGHTS_PER_STEP = 100
QUERIES = (["show"], ["check"], ["show", "--comparison=c0", "--pass=licm"], ["show", "--points=1000", "--json=t.json"])


def fill(history: Path) -> int:
    """Repeats the one real night with noise, and with steps in every series. Returns the number of readings."""
    chance = random.Random(1)
    with sqlite3.connect(history) as database:
        for night, track, setup in database.execute("SELECT id, track, setup FROM nights").fetchall():
            later = [database.execute("INSERT INTO nights VALUES (NULL, ?, ?, ?, ?)",
                                      (track, f"{date(2027, 1, 1) + timedelta(day)}T00:00:00Z", f"{day:040x}", setup)
                                      ).lastrowid for day in range(1, NIGHTS)]
            for series, baseline, candidate, error in database.execute(
                    "SELECT series, baseline, candidate, error FROM readings WHERE night = ?", (night,)).fetchall():
                rows = []
                for other in later:
                    if chance.randrange(NIGHTS_PER_STEP) == 0:
                        candidate *= 1 + chance.gauss(0, 0.05 if error else 0.005)
                    rows.append((series, other, baseline, chance.gauss(candidate, error / 2), error))
                database.executemany("INSERT INTO readings VALUES (?, ?, ?, ?, ?)", rows)
        return int(database.execute("SELECT count(*) FROM readings").fetchone()[0])


def main() -> int:
    with tempfile.TemporaryDirectory() as name:
        report_file, history = Path(name, "report.json"), Path(name, "history.sqlite")
        subprocess.run([PROGRAM, "ab", ROOT / "corpus/sample.cpp", "-c", "+probes", "--budget=time=none", "--json",
                        report_file], check=True, stdout=subprocess.DEVNULL)
        report = json.loads(report_file.read_text())
        report["comparisons"] = [{**report["comparisons"][0], "name": f"c{i}"} for i in range(COMPARISONS)]
        report_file.write_text(json.dumps(report))
        subprocess.run([PROGRAM, "history", "add", report_file, "--history", history, "--commit=0",
                        "--date=2027-01-01"], check=True)
        print(f"{fill(history):,} readings, {history.stat().st_size >> 20} MiB")
        slowest = 0.0
        for query in (*QUERIES, ["add", str(report_file), "--commit=last", "--date=2030-01-01"]):
            times = []
            for _ in range(3):
                start = time.perf_counter()
                done = subprocess.run([PROGRAM, "history", *query, "--history", history], cwd=name,
                                      stdout=subprocess.DEVNULL)
                times.append(time.perf_counter() - start)
                assert done.returncode in (0, 1)
            print(f"{sorted(times)[1]:.2f} s  history {' '.join(query)}")
            slowest = max(slowest, sorted(times)[1])
    return 0 if slowest < 1 else 1


if __name__ == "__main__":
    sys.exit(main())
