"""The cases with known answers. The expected.md beside each input says how stock tools give the answer."""
import pytest

from support import LATE_LICM, PROBES, by_name, case, pair, run

DEBUG = ("-b", "O2 strip-debug", "-c", "O2")


def printed_pipeline(passes, module):
    return run("opt-22", f"-passes={passes}", "-print-pipeline-passes", "-disable-output", module).stdout.strip()


@pytest.mark.parametrize("name, sides, stage, function, position, ir, machine", [
    ("probe-branch-merge", PROBES, "ir", "cell_index", "simplifycfg@1", (10, 13), (11, 13)),
    ("probe-masked-store-vectorize", PROBES, "ir", "keep_bright", "loop-vectorize@1", (26, 21), (20, 15)),
    ("probe-switch-table", PROBES, "ir", "coin_weight", "simplifycfg@7", (8, 9), (7, 21)),
    ("probe-tail-call", PROBES, "codegen", "evict", "codegenprepare@1", (7, 7), (3, 9)),
    ("debug-riscv-offset", DEBUG, "codegen", "retry_count", "riscv-merge-base-offset@1", (2, 2), (3, 4)),
    ("debug-x86-lea", DEBUG, "codegen", "scramble", "x86-fixup-leas@1", (6, 6), (5, 5)),
])
def test_a_difference_has_its_stage_function_pass_and_figures(pipediff, name, sides, stage, function, position, ir,
                                                              machine):
    module = pipediff.module(case(name), *sides, "--codegen", "--blame")
    assert (module["status"], module["codegen_status"]) == ("differs", "differs")
    assert module["ir_status"] == ("differs" if stage == "ir" else "same")
    assert (module["counts"]["ir"], module["counts"]["machine"]) == (pair(*ir), pair(*machine))
    (found,) = module["functions"]
    assert (found["name"], found["stage"], found["first_pass"]) == (function, stage, position.split("@")[0])
    assert found["blame"]["position"].endswith(position)
    assert found["no_longer_vectorised"] == (name == "probe-masked-store-vectorize")


@pytest.mark.parametrize("name, ir, machine, text_bytes", [
    ("probe-ok-arg-copy-elision", 4, 5, 13),
    ("probe-ok-function-attrs", 7, 10, 27),
    ("probe-ok-instcombine-sink-load", 9, 17, 47),
    ("probe-ok-live-range-shrink", 12, 15, 57),
    ("probe-ok-load-fold", 4, 3, 7),
    ("probe-ok-stack-protector", 8, 15, 74),
    ("probe-ok-two-address", 7, 5, 13),
    ("probe-transient", 5, 7, None),
])
def test_a_control_is_the_same_and_blames_nothing(pipediff, name, ir, machine, text_bytes):
    comparison = pipediff.ab(case(name), *PROBES, "--codegen", "--blame", "--expect", "same")
    (module,) = comparison["modules"]
    assert (comparison["verdict"], module["status"]) == ("same", "same")
    assert module["functions"] == module["globals"] == comparison["findings"] == []
    assert (module["counts"]["ir"], module["counts"]["machine"]) == (pair(ir, ir), pair(machine, machine))
    if text_bytes:
        assert module["counts"]["text_bytes"] == pair(text_bytes, text_bytes)


def test_the_code_generator_closes_a_gap_in_the_ir(pipediff):
    module = pipediff.module(case("probe-ok-machine-sink"), *PROBES, "--codegen")
    assert (module["status"], module["ir_status"], module["codegen_status"]) == ("differs", "differs", "same")
    assert [module["counts"][count] for count in ("ir", "machine", "text_bytes")] == [pair(n, n) for n in (7, 6, 17)]
    assert [function["name"] for function in module["functions"]] == ["check"]


def test_only_the_baseline_has_the_lookup_table(pipediff):
    (table,) = pipediff.module(case("probe-switch-table"), *PROBES)["globals"]
    assert (table["name"], table["only_in"]) == ("switch.table.coin_weight", "baseline")


def test_the_late_licm_is_a_gain_although_the_count_rises(pipediff):
    module = pipediff.module(case("late-licm-hoists"), *LATE_LICM, "--blame")
    (function,) = module["functions"]
    assert (function["name"], function["blame"]["position"]) == ("normalise", "licm@2")
    assert module["counts"]["ir"] == function["counts"]["ir"] == pair(10, 11)
    assert module["opcodes"] == {"fmul": pair(0, 1)}
    assert module["counts"]["weighted_cost"]["candidate"] < module["counts"]["weighted_cost"]["baseline"]


def test_the_late_licm_may_have_nothing_to_hoist(pipediff):
    module = pipediff.module(case("late-licm-noop"), *LATE_LICM)
    assert (module["status"], module["counts"]["ir"]) == ("same", pair(12, 12))


def test_full_lto_makes_no_memset(pipediff):
    module = pipediff.module(case("lto-no-memset"), "-b", "O3", "-c", "lto<O3>", "--diffs")
    function = by_name(module["functions"])["clear_row"]
    assert function["counts"]["ir"] == pair(6, 25)
    assert [line[0] for line in function["diff"].splitlines() if "llvm.memset" in line] == ["-"]


def test_the_printed_text_of_o3_is_another_pipeline(pipediff):
    source = case("pipeline-text-loses-o3")
    module = pipediff.module(source, "-b", "O3", "-c", printed_pipeline("default<O3>", source), "--blame")
    (function,) = module["functions"]
    assert (function["name"], function["first_pass"]) == ("scramble", "loop-unroll-full")
    assert function["counts"]["ir"] == pair(44, 62)


def test_an_edit_does_not_go_through_the_printed_text(pipediff):
    module = pipediff.module(case("pipeline-text-loses-o3"), "-b", "O3", "-c", "+after=licm:no-op-loop")
    assert module["status"] == "same"


def test_diff_sees_what_llvm_diff_misses(pipediff, cases):
    folder = cases / "llvm-diff-misses-changes"
    text = pipediff("diff", folder / "a.ll", folder / "b.ll", status=1).stdout
    for function in ("wrap_flag", "volatile_load", "alignment", "fast_math", "function_attribute",
                     "parameter_attribute", "element_type", "atomic_operation"):
        assert function in text
    assert "unchanged" not in text


def test_diff_survives_constants_that_point_at_each_other(pipediff):
    source = case("llvm-diff-crash-cyclic-globals")
    pipediff("diff", source, source, status=0)


@pytest.mark.parametrize("name, sides, status, culprit, function", [
    ("broken-indirectbr-expand", ("-b", "verify", "-c", "indirectbr-expand"), "broken", "indirectbr-expand",
     "dispatch"),
    ("broken-probe-musttail", PROBES, "broken", "pseudo-probe", "step"),
    ("hang-probe-invoke-cycle", (*PROBES, "--timeout", "1"), "hang", "pseudo-probe", "serve"),
])
def test_a_failure_has_its_pass_and_function(pipediff, name, sides, status, culprit, function):
    module = pipediff.module(case(name), *sides, status=1)
    failure = module["failure"]
    assert (module["status"], failure["side"]) == (status, "candidate")
    assert (failure["pass"], failure["function"]) == (culprit, function)


def test_a_slow_pass_and_its_function_lead_the_breakdown(pipediff, cases):
    source = pipediff.write("big.ll", run("python3", cases / "slow-instcombine-select-chain/gen.py", 150).stdout)
    time = pipediff.ab(source, "-b", "instsimplify", "-c", "instcombine", "--runs", 2, measure="time",
                       status=None)["time"]
    assert (time["passes"][0]["name"], time["functions"][0]["name"]) == ("instcombine", "contains")


def test_an_analysis_is_counted_once(pipediff, cases):
    source = pipediff.write("big.ll", run("python3", cases / "time-passes-counts-twice/gen.py", 1000).stdout)
    passes = "memcpyopt,invalidate<all>," * 10 + "verify"
    comparison = pipediff.ab(source, "-b", passes, "-c", passes, "--runs", 1, measure="time")
    rows = comparison["time"]["passes"]
    assert comparison["modules"][0]["status"] == "same"
    assert sum(row["baseline"] for row in rows) == pytest.approx(comparison["time"]["total"]["baseline"])
    assert by_name(rows)["memoryssa"]["kind"] == "analysis"
