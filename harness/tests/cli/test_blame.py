"""The pass behind each difference, and the findings that group them."""
import pytest

from support import LATE_LICM, PLUGIN, PROBES, ROOT, by_name, case, functions

CALLERS = """
define i32 @caller(i32 %x) {
  %y = call i32 @leaf(i32 %x)
  ret i32 %y
}
define i32 @outer(i32 %x) {
  %y = call i32 @caller(i32 %x)
  ret i32 %y
}
"""
CALLS_TWICE = """
define i32 @twice(i32 %x) {
  %a = call i32 @leaf(i32 %x)
  %b = call i32 @leaf(i32 %x)
  %sum = add i32 %a, %b
  ret i32 %sum
}
"""


def blamed(pipediff, *arguments, **options):
    return by_name(pipediff.module(*arguments, "--blame", **options)["functions"])


def test_it_gives_the_diff_at_that_point_and_the_remarks_of_one_side(pipediff):
    blame = blamed(pipediff, case("late-licm-hoists"), *LATE_LICM)["normalise"]["blame"]
    assert (blame["origin"], blame["via"], blame["remarks"]["baseline"]) == ("normalise", [], [])
    assert any("hoisting fdiv" in remark for remark in blame["remarks"]["candidate"])
    assert any(line.startswith("+") and "fdiv" in line for line in blame["diff"].splitlines())


def test_the_vectoriser_says_why_it_gave_up(pipediff):
    remarks = blamed(pipediff, case("probe-masked-store-vectorize"), *PROBES)["keep_bright"]["blame"]["remarks"]
    assert any("vectorized loop" in remark for remark in remarks["baseline"])
    assert any("not vectorized" in remark for remark in remarks["candidate"])


def test_a_difference_that_heals_is_not_blamed(pipediff):
    pipediff.write("a.ll", functions("f"))
    function = blamed(pipediff, "a.ll", "-b", f"dce,instcombine,adce {PLUGIN}", "-c",
                      "+before=dce:instcombine after=adce:sneak")["f"]
    assert function["first_pass"] == "sneak"


def test_a_pass_that_claims_to_change_nothing_is_still_blamed(pipediff):
    pipediff.write("a.ll", functions("f"))
    assert blamed(pipediff, "a.ll", "-b", f"O2 {PLUGIN}", "-c", "+before=gvn@1:sneak")["f"]["first_pass"] == "sneak"


def test_a_pass_that_deletes_its_loop_is_blamed(pipediff):
    pipediff.write("a.c", "void f(void) { for (int i = 0; i < 1000; ++i) {} }")
    passes = "function(sroa,loop(loop-deletion),instcombine)"
    assert blamed(pipediff, "a.c", "-b", passes, "-c", "+drop=loop-deletion")["f"]["first_pass"] == "loop-deletion"


def test_it_follows_inlining_to_the_origin(pipediff):
    pipediff.write("a.ll", functions("leaf") + CALLERS)
    outer = blamed(pipediff, "a.ll", "-b", "function(dce),cgscc(inline)", "-c", "+after=dce:instcombine")["outer"]
    assert (outer["first_pass"], outer["blame"]["origin"]) == ("instcombine", "leaf")
    assert [(hop["function"], hop["pass"]) for hop in outer["blame"]["via"]] == [
        ("outer", "inline"), ("caller", "inline")]


def test_it_follows_inlining_to_a_callee_that_is_gone(pipediff):
    pipediff.write("a.ll", functions("leaf").replace("define", "define internal") + CALLERS)
    found = blamed(pipediff, "a.ll", "-b", "function(dce),cgscc(inline)", "-c", "+after=dce:instcombine")
    assert {name: function["blame"]["origin"] for name, function in found.items()} == {
        "caller": "leaf", "outer": "leaf"}


def test_it_follows_a_callees_attributes(pipediff):
    pipediff.write("a.ll", functions("leaf") + CALLS_TWICE)
    twice = blamed(pipediff, "a.ll", "-b", f"function(dce),cgscc(function-attrs,function(early-cse)) {PLUGIN}", "-c",
                   "+after=dce:sneak<leaf>,invalidate<all>")["twice"]
    assert (twice["first_pass"], twice["blame"]["origin"]) == ("sneak", "leaf")


def test_a_flag_of_the_code_generator_blames_its_pass(pipediff):
    function = blamed(pipediff, case("probe-ok-load-fold"), "-c", "+-disable-peephole", "--codegen")["balance"]
    assert (function["stage"], function["first_pass"]) == ("codegen", "peephole-opt")


def test_an_edit_inside_the_inliner_is_blamed_at_its_position(pipediff, real_c):
    found = blamed(pipediff, real_c, "-b", f"O2 {PLUGIN}", "-c", "+after=gvn@1:sneak<stbrp__skyline_find_min_y>")
    assert {(each["blame"]["position"], each["blame"]["origin"]) for each in found.values()} == {
        ("sneak@1", "stbrp__skyline_find_min_y")}


def test_a_timed_run_blames_the_same_passes(pipediff, real_c):
    arguments = (real_c, *PROBES, "--codegen", "--no-cache")
    assert blamed(pipediff, *arguments, "--runs", 1, measure="time") == blamed(pipediff, *arguments)


def test_every_difference_in_real_code_gets_a_pass(pipediff, real_cpp):
    found = blamed(pipediff, real_cpp, *PROBES, "--codegen")
    assert len(found) > 10
    assert [name for name, function in found.items() if "first_pass" not in function] == []


@pytest.mark.parametrize("side, status", [("baseline", 0), ("candidate", 1)])
def test_a_side_that_varies_is_nondeterministic(pipediff, side, status):
    pipediff.write("a.ll", functions("steady", "victim"))
    sides = ["O2", f"O2 {PLUGIN} after=gvn@1:vary<victim>"][::1 if side == "candidate" else -1]
    for _ in ("fresh", "cached"):
        comparison = pipediff.ab("a.ll", "-b", sides[0], "-c", sides[1], "--blame", status=status)
        (module,) = comparison["modules"]
        assert (module["status"], module["failure"]["side"], module["failure"]["function"]) == (
            "nondeterministic", side, "victim")
        assert comparison["findings"] == []


def test_the_second_run_leaves_out_idle_passes_but_for_the_blamed_function(pipediff):
    pipediff.write("a.ll", functions("steady", "victim"))
    candidate = f"function(record<log>),function(stamp<victim>,dce) {PLUGIN}"
    module = pipediff.module("a.ll", "-b", "function(dce)", "-c", candidate, "--blame")
    assert [function["first_pass"] for function in module["functions"]] == ["stamp"]
    assert (pipediff.folder / "log").read_text().split() == ["steady", "victim", "victim"]


def test_an_idle_pass_that_matters_after_all_makes_no_side_nondeterministic(pipediff):
    pipediff.write("a.ll", functions("steady", "victim"))
    candidate = f"function(tick),function(stamp<victim>,dce) {PLUGIN}"
    module = pipediff.module("a.ll", "-b", "function(dce)", "-c", candidate, "--blame")
    assert (module["status"], [function["first_pass"] for function in module["functions"]]) == ("differs", ["stamp"])


def test_findings_group_by_cause_with_the_smallest_example(pipediff):
    large = functions("large").replace("  ret", "  call void @effect()\n" * 5 + "  ret") + "declare void @effect()"
    pipediff.write("corpus/a.ll", large)
    pipediff.write("corpus/b.ll", functions("small"))
    (finding,) = pipediff.ab("corpus", "-b", "none", "-c", f"sneak {PLUGIN}", "--blame")["findings"]
    assert (finding["pass"], finding["functions"], finding["modules"]) == ("sneak", 2, 2)
    assert (finding["example_module"], finding["example_function"], finding["instructions_change"]) == (
        "b.ll", "small", 2)


def test_findings_come_worst_first_and_lead_the_report(pipediff):
    comparison = pipediff.ab(ROOT / "corpus/topics", *PROBES, "--blame")
    findings = comparison["findings"]
    costs = [finding["weighted_cost_change"] for finding in findings]
    assert findings[0]["pass"] == "loop-vectorize" and costs[0] == max(costs)
    assert sum(each["functions"] for each in findings) == sum(len(each["functions"]) for each in comparison["modules"])
    assert pipediff.screen.index("loop-vectorize") < pipediff.screen.index("Totals")
