"""The JSON report, verdicts, budgets and exit statuses."""
import shlex
from pathlib import Path

import jsonschema
import pytest

from support import LATE_LICM, PLUGIN, PROBES, ROOT, SCHEMA, case, functions

HOISTS = case("late-licm-hoists")
GROWS = (HOISTS, *LATE_LICM)  # From 10 instructions to 11.
BURNS = ("a.ll", "-b", f"O2 {PLUGIN}", "-c", "+after=gvn@1:burn<50000000>", "--runs", 10)  # Some 50 times the rest.


def closed(schema):
    """The schema, with no room for properties that it does not describe."""
    if isinstance(schema, list):
        return [closed(part) for part in schema]
    if not isinstance(schema, dict):
        return schema
    extra = {"additionalProperties": False} if schema.get("type") == "object" else {}
    return {**extra, **{key: closed(value) for key, value in schema.items()}}


def keys_in(value):
    if isinstance(value, list):
        return set().union(*map(keys_in, value))
    return set(value) | keys_in(list(value.values())) if isinstance(value, dict) else set()


def test_the_schema_describes_every_key(pipediff, real_c):
    jsonschema.Draft7Validator.check_schema(SCHEMA)
    pipediff.write("bad.ll", "nonsense")
    report = pipediff.report("ab", ROOT / "corpus/topics", real_c, "bad.ll", case("broken-probe-musttail"), *PROBES,
                             "--codegen", "--blame", "--diffs", "--expect", "same", "--runs", 2, "--resolve", 50,
                             status=2)
    assert keys_in(report) >= {"failure", "remarks", "assembly_diff", "only_in", "spread", "resolution", "within"}
    jsonschema.Draft7Validator(closed(SCHEMA)).validate(report)


def test_what_was_not_measured_is_absent(pipediff):
    comparison = pipediff.ab(*GROWS)
    assert not keys_in(comparison) & {"time", "peak_memory_bytes", "machine", "text_bytes", "codegen_status",
                                      "first_pass", "failure"}


def test_each_candidate_has_its_comparison(pipediff):
    report = pipediff.report("ab", case("probe-branch-merge"), "-c", "+probes", "-c", "O2", "--measure", "none")
    assert [(each["baseline"], each["candidate"], each["verdict"]) for each in report["comparisons"]] == [
        ("default<O2>", "default<O2> probes", "changed"), ("default<O2>", "default<O2>", "same")]


def test_the_order_of_work_changes_no_result(pipediff):
    arguments = (ROOT / "corpus/topics", *PROBES, "--codegen", "--blame", "--no-cache")
    assert pipediff.ab(*arguments, "-j", 1) == pipediff.ab(*arguments, "-j", 3)


def test_expect_same_makes_a_difference_a_regression(pipediff):
    assert pipediff.ab(*GROWS, status=0)["verdict"] == "changed"
    comparison = pipediff.ab(*GROWS, "--expect", "same", status=1)
    assert (comparison["verdict"], comparison["regressions"][0]["kind"]) == ("regressed", "expectation")
    assert pipediff.screen.startswith("REGRESSED")


def test_expect_same_covers_machine_code_only_if_asked(pipediff):
    arguments = (case("probe-tail-call"), *PROBES, "--expect", "same")
    pipediff.ab(*arguments, status=0)
    pipediff.ab(*arguments, "--codegen", status=1)


@pytest.mark.parametrize("budgets, status", [
    (["ir=9.9%"], 1), (["ir=10%"], 0), (["weighted-cost=0"], 0), (["ir=0", "ir=none"], 0),
    (["ir/module/input.ll=5%"], 1), (["ir/module/*=5%"], 1), (["ir/module/input.ll=20%", "ir/module/*=5%"], 0),
], ids=str)
def test_budgets_for_counts(pipediff, budgets, status):
    comparison = pipediff.ab(*GROWS, *(f"--budget={budget}" for budget in budgets), status=status)
    assert [regression["kind"] for regression in comparison["regressions"]] == ["budget"] * status


def test_a_budget_for_machine_code(pipediff):
    pipediff.ab(case("probe-tail-call"), *PROBES, "--codegen", "--budget", "text-bytes=10%", status=1)
    assert "code size grew" in pipediff.screen


@pytest.mark.parametrize("budgets, exceeded", [
    ([], "compile cost grew"),
    (["time=none"], None),
    (["time=1000000%"], None),
    (["time=none", "time/pass/burn=5%"], "of burn is new"),
    (["time=none", "time/module/a.ll=5%"], "of a.ll grew"),
], ids=str)
def test_budgets_for_time(pipediff, budgets, exceeded):
    pipediff.write("a.ll", functions("f"))
    comparison = pipediff.ab(*BURNS, *(f"--budget={budget}" for budget in budgets), measure="time",
                             status=1 if exceeded else 0)
    assert [exceeded in each["message"] for each in comparison["regressions"]] == ([True] if exceeded else [])


def test_peak_memory_and_its_budget(pipediff):
    pipediff.write("a.ll", functions("f"))
    comparison = pipediff.ab("a.ll", "-b", f"dce {PLUGIN}", "-c", "+after=dce:hold-memory", "--runs", 1, "--budget",
                             "memory=10%", measure="time", status=1)
    assert comparison["peak_memory_bytes"]["candidate"] > comparison["peak_memory_bytes"]["baseline"]
    assert "peak memory grew" in comparison["regressions"][0]["message"]


def test_the_command_to_reproduce_keeps_the_budgets_that_apply(pipediff):
    for name in "ab":
        pipediff.write(f"in/{name}.ll", functions("f"))
    pipediff("ab", "in", "-b", f"function(dce) {PLUGIN}", "-c", "+after=dce:sneak", "--measure", "none", "--timeout", 9,
             "--budget", "ir/module/a.ll=none", "--budget", "ir/module/b.ll=2.5%", "--markdown", "a.md", status=1)
    (command,) = (line for line in Path("a.md").read_text().splitlines() if line.startswith("pipediff ab"))
    assert "--timeout=9" in command
    assert "b.ll grew by 50.00%, over its budget of 2.5%" in pipediff(*shlex.split(command)[1:], status=1).stdout
