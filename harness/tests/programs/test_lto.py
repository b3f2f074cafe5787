"""Comparisons of linked programs."""
import pytest

from program_support import C_PROGRAM, IMPORT, TABLE_OF_STRINGS, write_program
from support import PLUGIN, PROGRAM, ROOT, by_name, pair, run

TWO_STATICS = {
    "a.c": "__attribute__((noinline)) static int helper(int x) { return x * 7; }\n"
           "int from_a(int x) { return helper(x); }\n",
    "b.c": "int from_a(int);\nvolatile int sink;\n"
           "__attribute__((noinline)) static int helper(int x) { for (int i = 0; i < 4; i++) sink = x; return x; }\n"
           "int main(int argc, char **argv) { return from_a(argc) + helper(argc) != 8; }\n",
}


@pytest.mark.parametrize("lto, text_bytes, dropped", [
    ("thin", 434, {"mix_all"}),
    ("full", 309, {"mix_all", "mix", "finish", "trace"}),
])
def test_thinlto_import_case(pipediff, lto, text_bytes, dropped):
    module = pipediff.module(*IMPORT, "-b", "O2", "-c", f"+lto={lto}")
    assert module["program"]["linked_text_bytes"] == pair(610, text_bytes)
    assert {function["name"] for function in module["functions"] if function.get("only_in") == "baseline"} == dropped
    assert f"linked text 610 → {text_bytes} bytes" in pipediff.screen


def test_imports_of_one_side_are_listed(pipediff):
    module = pipediff.module(*IMPORT, "-b", "O2 lto=thin", "-c", "O2 lto=full")
    imports = module["program"]["imports"]
    assert {one["function"] for one in imports["baseline"] if one["module"] == "main.c"} == {"mix", "finish", "trace"}
    assert imports["candidate"] == []
    assert "imports only in the baseline" in pipediff.screen


def test_a_flag_reaches_the_link_and_blame_names_it(pipediff):
    module = pipediff.module(*IMPORT, "-b", "O2 lto=thin", "-c", "+-import-instr-limit=0", "--blame")
    assert {"module": "main.c", "function": "mix"} in module["program"]["imports"]["baseline"]
    assert by_name(module["functions"])["main"]["blame"]["position"].startswith(("link/", "post-link/"))


@pytest.mark.parametrize("lto", ["none", "thin", "full"])
def test_a_program_equals_itself(pipediff, lto):
    module = pipediff.module(*IMPORT, "-b", f"O2 lto={lto}", "-c", "+drop=annotation-remarks", "--codegen")
    assert module["status"] == "same"
    assert module["program"]["imports"] == pair([], [])


@pytest.mark.parametrize("lto", ["thin", "full"])
def test_an_anchor_names_its_phase(pipediff, lto):
    program = write_program(pipediff, C_PROGRAM)
    for phase, other in (("pre-link", "post-link"), ("post-link", "pre-link")):
        module = pipediff.module(*program, "-b", f"O2 lto={lto} drop={other}/tailcallelim",
                                 "-c", f"+drop={phase}/tailcallelim", "--blame")
        positions = {function["blame"]["position"].split("@")[0] for function in module["functions"]}
        assert positions == {f"{phase}/tailcallelim"}


def test_the_late_licm_is_dropped_after_the_link_only(pipediff):
    comparison = pipediff.ab(*IMPORT, "-b", "O2 lto=full", "-c", "+late-licm=post-link/off")
    dropped = [row["baseline"] for row in comparison["pipelines"] if row["mark"] != "same"]
    assert len([name for name in dropped if "licm" in name]) == 1
    by_anchor = pipediff.ab(*IMPORT, "-b", "O2 lto=full", "-c", "+drop=post-link/licm@last")
    assert comparison["pipelines"] == by_anchor["pipelines"]


def test_a_phase_needs_lto(pipediff):
    assert "add lto=thin or lto=full" in pipediff.error("ab", *IMPORT, "-c", "+drop=post-link/licm")


def test_time_is_given_by_phase(pipediff):
    time = pipediff.ab(*IMPORT, "-b", "O2 lto=thin", "-c", "O2 lto=full", "--runs", "2", measure="time")["time"]
    phases = by_name(time["phases"])
    for side in ("baseline", "candidate"):
        assert {name for name, row in phases.items() if row[side] > 0} == {"pre-link", "link", "post-link", "codegen"}
        assert sum(row[side] for row in phases.values()) == pytest.approx(time["total"][side])


def test_a_build_without_lto_spends_nothing_at_link_time(pipediff):
    time = pipediff.ab(*IMPORT, "-b", "O2", "-c", "+lto=thin", "--runs", "1", measure="time")["time"]
    phases = by_name(time["phases"])
    assert phases["link"]["baseline"] == phases["post-link"]["baseline"] == 0
    assert phases["post-link"]["candidate"] > 0


@pytest.mark.parametrize("lto", ["none", "thin", "full"])
def test_two_statics_of_one_name_stay_apart(pipediff, lto):
    program = write_program(pipediff, TWO_STATICS)
    variants = ("-b", f"O2 lto={lto}", "-c", "+drop=loop-unroll-full drop=loop-unroll")
    (function,) = pipediff.module(*program, *variants, "--blame")["functions"]
    assert function["name"].startswith("helper")
    assert lto == "full" or function["name"] == "helper (b.c)"
    assert function["first_pass"] == "loop-unroll-full"
    assert "ptr @sink, volatile" in pipediff("show", ".", "--program", *variants, "-f", function["name"]).stdout


def test_machine_code_is_blamed_in_every_module(pipediff):
    module = pipediff.module(*write_program(pipediff, C_PROGRAM), "-c", "+-disable-peephole -disable-block-placement",
                             "--codegen", "--blame")
    positions = {function["name"]: function["blame"]["position"] for function in module["functions"]}
    assert {"main", "total"} & set(positions)
    assert all(position.startswith("codegen/") for position in positions.values())
    assert all(function["blame"].get("diff") for function in module["functions"])


def test_show_gives_the_linked_function(pipediff):
    shown = pipediff("show", *IMPORT, "-b", "O2", "-c", "+lto=thin", "-f", "main").stdout
    assert any(line.startswith("-") and "@finish(" in line for line in shown.splitlines())


def test_the_cache_repeats_the_answer_until_a_module_or_flag_changes(pipediff):
    program = (*write_program(pipediff, C_PROGRAM), "-b", "O2", "-c", "+lto=thin", "--blame")
    first = pipediff.module(*program)
    assert pipediff.module(*program) == first
    collected = pipediff.module(*program, "--link-flag=-Wl,--export-dynamic")
    assert by_name(first["functions"])["unused"]["only_in"] == "baseline"
    assert "only_in" not in by_name(collected["functions"]).get("unused", {})
    pipediff.write("steps.c", C_PROGRAM["steps.c"].replace("unused", "spare"))
    assert "spare" in by_name(pipediff.module(*program)["functions"])


@pytest.mark.parametrize("name", ["threaded", "images"])
def test_the_corpus_programs_run(pipediff, name):
    module = pipediff.module(ROOT / "corpus/programs.toml", "--module", name, "-b", "O0", "-c", "+lto=thin",
                             "--execute")
    assert module["program"]["executed"]
    assert "both sides behave like the unoptimised program" in pipediff.screen


@pytest.mark.parametrize("jobs", [1, 3])
def test_a_pre_link_phase_that_both_sides_share_is_timed_once(pipediff, jobs):
    baseline = f"O2 lto=full {PLUGIN} after=pre-link/sroa@1:record<seen>"
    time = pipediff.ab(*write_program(pipediff, C_PROGRAM), "-b", baseline, "-c", "+late-licm=post-link/off",
                       "--runs", 3, "-j", jobs, measure="time", status=None)["time"]
    assert (pipediff.folder / "seen").read_text().split().count("main") == 1
    pre_link = by_name(time["phases"])["pre-link"]
    assert time["rounds"] == 3 and pre_link["baseline"] == pre_link["candidate"] > 0


def test_of_several_failing_modules_the_first_is_reported(pipediff):
    files = {f"{name}.c": f"int {name}(void) {{ return 0; }}\n" + padding
             for name, padding in (("main", ""), ("large", "int table[1000] = {1};\nint other(void) { return 1; }\n"))}
    candidate = f"+{PLUGIN} after=sroa@1:crash"
    failure = pipediff.module(*write_program(pipediff, files), "-c", candidate, "-j", 2, status=1)["failure"]
    assert failure["message"].startswith("main.c: ")


def unrollable(declaration):
    return f"{declaration} {{ for (int i = 0; i < 4; i++) sink = x; return x; }}\n"


@pytest.mark.parametrize("differs, linkage, origin", [
    ("own", "static", "helper (a.c)"), ("own", "", "helper."), ("imported", "static", "helper (b.c)")])
def test_blame_tells_a_static_from_an_imported_namesake(pipediff, differs, linkage, origin):
    """Nothing is inlined before the link, so `helper` is imported with the function that calls it."""
    own, other = "__attribute__((noinline)) static int helper(int x)", f"{linkage} int helper(int x)"
    plain = " { sink = x; return x * 3; }\n"
    program = write_program(pipediff, {
        "b.c": "extern volatile int sink;\n" + (unrollable(other) if differs == "imported" else other + plain)
               + "int through(int x) { return helper(x); }\n",
        "a.c": "volatile int sink;\nint through(int);\n" + (unrollable(own) if differs == "own" else own + plain)
               + "int main(int n, char **v) { return helper(n) + through(n); }\n"})
    phase, other_phase = ("post-link", "pre-link") if differs == "own" else ("pre-link", "post-link")
    without = "drop={0}/loop-unroll-full".format
    baseline = "O2 lto=thin drop=loop-unroll drop=pre-link/inline"
    module = pipediff.module(*program, "-b", f"{baseline} {without(other_phase)}", "-c", f"+{without(phase)}",
                             "--blame")
    blame = by_name(module["functions"])["main" if differs == "imported" else module["functions"][-1]["name"]]["blame"]
    assert blame["origin"].startswith(origin) and blame["position"].startswith(f"{phase}/loop-unroll-full")
    imports = pipediff.module(*program, "-b", "O2", "-c", baseline)["program"]["imports"]["candidate"]
    assert {"module": "a.c", "function": "helper"} in imports


def test_a_failure_is_diagnosed_and_reduced_with_the_optimiser_that_had_it(pipediff):
    candidate = ("-c", "+after=rel-lookup-table-converter:function(break-relative)")
    arguments = (*write_program(pipediff, TABLE_OF_STRINGS), "-b", f"O2 {PLUGIN}", *candidate)
    module = pipediff.module(*arguments, status=1)
    failure = module["failure"]
    assert (module["status"], failure["pass"], failure["function"]) == ("broken", "break-relative", "main")
    assert "-relocation-model=pic" in pipediff("reduce", *arguments, "--seconds", 3, "-o", "small.ll").stdout
    small = pipediff.module("small.ll", "-b", f"O2 {PLUGIN} -relocation-model=pic", *candidate, status=1)
    assert (small["status"], small["failure"]["pass"]) == ("broken", "break-relative")


def test_blame_of_many_modules_is_not_held_to_the_soft_limit_on_open_files(pipediff):
    files = {f"{i}.c": f"int f{i}(int x) {{ return x * 2; }}\n" for i in range(30)}
    program = write_program(pipediff, {**files, "main.c": "int main(void) { return 0; }\n"})
    command = (PROGRAM, "ab", *program, "-b", "O2", "-c", "+drop=instcombine", "--blame", "--measure=none",
               "--no-cache")
    assert "differs in 30 of 31 functions" in run("prlimit", "--nofile=40:", *command).stdout
    assert "ulimit -Hn" in run("prlimit", "--nofile=100:100", *command, status=2).stderr
