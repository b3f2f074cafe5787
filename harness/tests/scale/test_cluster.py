"""scripts/cluster, on real Dask schedulers and workers that listen on the loopback address alone."""
import contextlib
import json
import os
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from scale_support import CHANGES, recording, wait_until, write_corpus
from support import PROGRAM, ROOT, read_report, run

CLUSTER = (sys.executable, ROOT / "scripts/cluster", "--pipediff", PROGRAM)
ON_LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
WAITS = ("ab", "in", "--measure", "none", "--no-cache", "-j", "1", *recording("calls:log", then="wait-for-go"))


@pytest.fixture
def start(pipediff):
    """Starts a process that is killed when the test ends."""
    write_corpus(pipediff, 6)
    pipediff.write("calls:log", "")
    with contextlib.ExitStack() as stack:
        def started(*command):
            process = stack.enter_context(subprocess.Popen(command, stdout=subprocess.DEVNULL))
            stack.callback(process.kill)
            return psutil.Process(process.pid), process
        yield started


def shards_under(process):
    found = []
    for child in process.children():
        with contextlib.suppress(psutil.Error):
            found += [child] if child.name() == "pipediff" else []
    return found


def has_ended(process):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


def test_a_killed_worker_loses_nothing(pipediff, start):
    dask = (sys.executable, "-m", "dask")
    start(*dask, "scheduler", *ON_LOOPBACK, "--port", "0", "--scheduler-file", "scheduler.json")
    wait_until(lambda: os.path.exists("scheduler.json") and Path("scheduler.json").read_text().endswith("}"))
    address = json.loads(Path("scheduler.json").read_text())["address"]
    worker = (*dask, "worker", address, *ON_LOOPBACK, "--nthreads", "1", "--no-nanny", "--local-directory", "dask")
    workers = [start(*worker)[0], start(*worker)[0]]
    gate = (*WAITS, "--expect", "same")
    _, cluster = start(*CLUSTER, "--scheduler", address, "--shards", "4", *gate, "--json", "out.json")
    wait_until(lambda: all(map(shards_under, workers)))
    assert {connection.laddr.ip for worker in workers for connection in worker.connections()} == {"127.0.0.1"}
    (orphan,) = shards_under(workers[0])
    workers[0].kill()
    wait_until(lambda: has_ended(orphan))
    pipediff.write("go", "")
    assert cluster.wait(300) == 1
    assert read_report("out.json")["comparisons"] == pipediff.report(*gate, status=1)["comparisons"]

    Path("go").unlink()
    _, cluster = start(*CLUSTER, "--scheduler", address, *WAITS)
    (abandoned,) = wait_until(lambda: shards_under(workers[1]))
    cluster.kill()
    wait_until(lambda: has_ended(abandoned))


def test_the_local_cluster_is_private(pipediff, start):
    process, cluster = start(*CLUSTER, *WAITS, "--json", "out.json", "--html", "out.html")
    wait_until(lambda: len(shards_under(process)) == 2)
    assert {connection.laddr.ip for connection in process.connections()} == {"127.0.0.1"}
    pipediff.write("go", "")
    assert cluster.wait(300) == 0
    assert read_report("out.json")["comparisons"] == pipediff.report(*WAITS, "--diffs")["comparisons"]
    assert Path("out.html").exists()


def test_a_wrong_call_is_told_once(pipediff):
    done = run(*CLUSTER, "ab", "nowhere", *CHANGES, status=2)
    assert len(done.stderr.splitlines()) == 1 and "'nowhere' does not exist" in done.stderr
    assert "--shard is for" in run(*CLUSTER, "ab", "in", *CHANGES, "--shard", "1/2", status=2).stderr
