"""The cache of results. The plugin's `record` pass tells which sides ran."""
import random
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from support import PLUGIN, PLUGIN_FILE, PROBES, ROOT, case, functions, pair, read_report

TOPICS = ROOT / "corpus/topics"


def sides_run(pipediff, *options, plugin=PLUGIN, candidate="instcombine", measure="none"):
    pipediff.ab("a.ll", "-b", f"record<baseline.log> {plugin}", "-c", f"record<candidate.log>,{candidate} {plugin}",
                *options, measure=measure)
    logs = sorted(pipediff.folder.glob("*.log"))
    for log in logs:
        log.unlink()
    return [log.stem for log in logs]


def entries(pipediff):
    return [path for path in (pipediff.folder / ".cache").rglob("*") if path.is_file()]


@pytest.fixture
def warm(pipediff):
    pipediff.write("a.ll", functions("f"))
    assert sides_run(pipediff) == ["baseline", "candidate"]
    return pipediff


def test_a_rerun_runs_nothing(warm):
    assert sides_run(warm) == []


def test_a_new_candidate_does_not_rerun_the_baseline(warm):
    assert sides_run(warm, candidate="dce") == ["candidate"]


@pytest.mark.parametrize("options", [["--no-cache"], ["--codegen"], ["--ignore", "flags"]], ids=str)
def test_other_options_are_a_miss(warm, options):
    assert sides_run(warm, *options) == ["baseline", "candidate"]


def test_an_edited_module_is_a_miss(warm):
    warm.write("a.ll", functions("g"))
    assert sides_run(warm) == ["baseline", "candidate"]


def test_times_are_never_reused(warm):
    for _ in range(2):
        assert sides_run(warm, "--runs", 1, measure="time") == ["baseline", "candidate"]


def test_a_rebuilt_plugin_is_a_miss(warm):
    copy = shutil.copy(PLUGIN_FILE, warm.folder / "copy.so")
    sides_run(warm, plugin="plugin=copy.so")
    assert sides_run(warm, plugin="plugin=copy.so") == []
    with open(copy, "ab") as file:
        file.write(b"rebuilt")
    assert sides_run(warm, plugin="plugin=copy.so") == ["baseline", "candidate"]


def test_a_file_that_a_flag_names_is_part_of_the_key(pipediff):
    pipediff.write("a.ll", functions("f"))
    for attributes, status in (("f,cold\n", "differs"), ("\n", "same")):
        pipediff.write("attributes.csv", attributes)
        module = pipediff.module("a.ll", "-b", "none", "-c", "forceattrs -forceattrs-csv-path=attributes.csv")
        assert module["status"] == status


def test_an_edited_header_is_compiled_again(pipediff):
    pipediff.write("a.c", '#include "é factor.h"\nint f(int x) { return x + FACTOR; }')
    for factor in (111, 222):
        pipediff.write("é factor.h", f"#define FACTOR {factor}")
        assert f", {factor}\n" in pipediff("emit", "O2", "a.c").stdout


def test_no_cache_stores_nothing(pipediff):
    pipediff.ab(case("probe-tail-call").with_suffix(".c"), *PROBES, "--no-cache", "--blame", "--codegen")
    assert entries(pipediff) == []


@pytest.mark.parametrize("damage", [None, lambda data: data[:len(data) // 2], lambda data: data[::-1]],
                         ids=["whole", "cut", "garbled"])
def test_a_cached_report_equals_a_fresh_one(pipediff, damage):
    arguments = (TOPICS, case("probe-tail-call").with_suffix(".c"), *PROBES, "--codegen", "--blame", "--diffs")
    fresh = pipediff.ab(*arguments)
    assert entries(pipediff)
    for entry in entries(pipediff) if damage else []:
        entry.write_bytes(damage(entry.read_bytes()))
    assert pipediff.ab(*arguments) == fresh


def test_blame_after_a_run_without_it(pipediff):
    arguments = (case("probe-branch-merge"), *PROBES)
    pipediff.ab(*arguments)
    assert pipediff.ab(*arguments, "--blame", "--diffs") == pipediff.ab(*arguments, "--blame", "--diffs", "--no-cache")
    assert "first_pass" not in pipediff.module(*arguments)["functions"][0]


def test_it_stays_within_its_bound(pipediff, monkeypatch):
    monkeypatch.setenv("PIPEDIFF_CACHE_MIB", "1")
    for seed in range(8):
        noise = "\\" + random.Random(seed).randbytes(150_000).hex("\\")
        pipediff.write(f"corpus/{seed}.ll", f'@noise = constant [150000 x i8] c"{noise}"\n' + functions("f"))
    assert pipediff.ab("corpus", *PROBES)["counts"]["ir"] == pair(16, 16)
    assert 0 < sum(entry.stat().st_size for entry in entries(pipediff)) <= 1 << 20


def test_concurrent_runs_agree(pipediff):
    def compare(number):
        pipediff("ab", TOPICS, *PROBES, "--blame", "--measure", "none", "--json", f"{number}.json")
        return read_report(f"{number}.json")["comparisons"]
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(compare, range(3))) == [compare(3)] * 3


def test_a_cache_that_cannot_be_written_is_no_error(pipediff):
    pipediff.write(".cache", "a file")
    assert pipediff.module(case("probe-branch-merge"), *PROBES, "--diffs")["status"] == "differs"
