"""What counts as a difference, in IR and in machine code."""
import pytest

from support import PROBES, by_name, case, front_end, functions, opt, pair, run

TARGETS = ["x86_64-linux-gnu", "i686-linux-gnu", "x86_64-windows-msvc", "aarch64-linux-gnu", "arm64-apple-macos",
           "armv7-linux-gnueabihf", "riscv64-linux-gnu", "powerpc64le-linux-gnu", "s390x-linux-gnu",
           "mips64-linux-gnu", "wasm32", "nvptx64-nvidia-cuda", "amdgcn-amd-amdhsa"]

# Each function needs labels or tables that are numbered through the whole module.
NUMBERED = """
struct Guard { ~Guard(); };
void say(const char*);
extern int counter;
double scaled(double x) { return x * 1.2345 + counter; }
void guarded() { Guard guard; say("guarded"); }
void table(int n) {
  switch (n) { case 0: say("a"); break; case 1: counter++; break; case 2: say("b"); case 3: counter = 5; break;
               case 4: say("c"); counter--; break; case 5: counter *= 3; }
}
void buffer(int n) { char text[64]; for (int i = 0; i < n; ++i) text[i] = counter, say(text); }
"""
UNUSED = """
extern int other;
void say(const char*);
struct Early { ~Early(); };
extern "C" inline __attribute__((used)) double unused(double x) { Early early; say("unused"); return x * 9.87 + other; }
"""

# The order of two passes decides the constant, and nothing else.
ONE_CONSTANT = """
define double @f(i32 %a, double %x) {
  %zero = sub i32 %a, %a
  %known = call i1 @llvm.is.constant.i32(i32 %zero)
  %factor = select i1 %known, double 1.2345, double 1.2346
  %y = fmul double %x, %factor
  ret double %y
}
"""


def test_diff_is_blind_to_names_order_probes_and_debug_info(pipediff, real_cpp):
    pipediff.write("a.ll", opt("default<O2>", real_cpp))
    pipediff.write("b.ll", opt("function(instnamer),debugify,pseudo-probe", "a.ll"))
    run("opt-22", "b.ll", "-o", "b.bc")
    pipediff("diff", "a.ll", "b.bc", status=0)
    pipediff("diff", pipediff.write("c.ll", functions("f", "g")), pipediff.write("d.ll", functions("g", "f")), status=0)


def test_clangs_debug_info_is_no_difference(pipediff):
    source = pipediff.write("a.cpp", NUMBERED)
    pipediff("diff", front_end(source, "plain.ll"), front_end(source, "debug.ll", "-g"), status=0)


@pytest.mark.parametrize("kind, old, new", [
    ("flags", "mul", "mul nsw"), ("attributes", "i32 %x)", "i32 noundef %x)"), ("metadata", ", 2", ", 2, !hint !{}")])
def test_ignore_hides_its_own_kind(pipediff, kind, old, new):
    files = pipediff.write("a.ll", functions("f")), pipediff.write("b.ll", functions("f").replace(old, new))
    others = ",".join({"flags", "attributes", "metadata"} - {kind})
    assert kind in pipediff("diff", *files, "--ignore", others, status=1).stdout
    pipediff("diff", *files, "--ignore", kind, status=0)


@pytest.mark.parametrize("one, other", [
    ("@g = global i32 1", "@g = global i32 2"),
    ("@g = global i32 1", ""),
    ("declare void @g()", "declare void @g() nounwind"),
    ("declare void @g()", "define void @g() { ret void }"),
    ("@g = external global i8", "declare void @g()"),
    ("@g = private unnamed_addr constant i8 1", "@g = private unnamed_addr constant i8 2"),
])
def test_diff_sees_globals(pipediff, one, other):
    text = pipediff("diff", pipediff.write("a.ll", one), pipediff.write("b.ll", other), status=1).stdout
    assert any(line.startswith("-") for line in text.splitlines()), text


def test_a_long_chain_of_constants_can_be_compared(pipediff):
    def chain(last):
        links = [f"@c{i} = private unnamed_addr constant ptr @c{i + 1}\n" for i in range(50_000)]
        return "@head = global ptr @c0\n" + "".join(links) + f"@c50000 = global i8 {last}\n"
    pipediff("diff", pipediff.write("a.ll", chain(0)), pipediff.write("b.ll", chain(1)), status=1)


def test_counts_by_function_and_opcode_add_up(pipediff, real_c):
    modules = real_c, case("probe-branch-merge")
    comparison = pipediff.ab(*modules, *PROBES)
    for side, flags in pair([], ["-pseudo-probe-for-profiling"]).items():
        stores = sum(opt("default<O2>", module, *flags).count("\n  store ") for module in modules)
        assert comparison["opcodes"]["store"][side] == stores
        assert sum(counts[side] for counts in comparison["opcodes"].values()) == comparison["counts"]["ir"][side]

    def growth(entry):
        return entry["counts"]["ir"]["candidate"] - entry["counts"]["ir"]["baseline"]
    assert sum(growth(each) for module in comparison["modules"] for each in module["functions"]) == growth(comparison)


def test_a_function_on_one_side_only(pipediff):
    source = pipediff.write("a.ll", functions("dead").replace("define", "define internal") + functions("live"))
    (function,) = pipediff.module(source, "-b", "none", "-c", "globaldce", "--blame")["functions"]
    assert (function["name"], function["only_in"], function["first_pass"]) == ("dead", "baseline", "globaldce")


@pytest.mark.parametrize("target", TARGETS)
def test_machine_code_is_blind_to_the_numbers_of_labels(pipediff, target):
    source = front_end(pipediff.write("a.cpp", UNUSED + NUMBERED), pipediff.folder / "a.ll", f"--target={target}",
                       "-nogpulib", *([] if "windows" in target else ["-fPIC"]))
    lines = source.read_text().splitlines()
    source.write_text("\n".join(line for line in lines if not line.startswith(("@llvm.used", "@llvm.compiler.used"))))
    passes = "function(sroa,simplifycfg)"
    # PowerPC would merge all strings into one object, whose offsets really do change when one goes.
    apart = " -ppc-global-merge=false" if "powerpc" in target else ""
    module = pipediff.module(source, "-b", passes + apart, "-c", f"{passes},globaldce{apart}", "--codegen", "--diffs")
    differing = by_name(module["functions"])
    assert differing.pop("unused")["only_in"] == "baseline"
    assert [function["assembly_diff"] for function in differing.values()] == []


@pytest.mark.parametrize("target", TARGETS)
def test_machine_code_sees_a_constant_in_a_pool(pipediff, target):
    source = pipediff.write("a.ll", f'target triple = "{target}"' + ONE_CONSTANT)
    module = pipediff.module(source, "-b", "lower-constant-intrinsics,instsimplify", "-c",
                             "instsimplify,lower-constant-intrinsics", "--codegen")
    assert (module["ir_status"], module["codegen_status"]) == ("differs", "differs")


@pytest.mark.parametrize("target", TARGETS)
def test_machine_code_is_blind_to_probes_and_debug_info(pipediff, target):
    source = pipediff.write("a.c", "int twice(int x) { return 2 * x; } void clear(int* p) { *p = 0; }")
    front_end(source, "a.ll", "-g", f"--target={target}", "-nogpulib")
    # LLVM crashes on probes for ARM, and leaves a delay slot empty for MIPS.
    candidate = "O2 probes" if "linux" in target and not target.startswith(("arm", "mips")) else "O2"
    module = pipediff.module("a.ll", "-b", "O2 strip-debug", "-c", candidate, "--codegen", "--diffs")
    assert module["status"] == "same", module["functions"] + module["globals"]


def test_machine_code_sees_what_only_the_assembler_changes(pipediff, real_c):
    module = pipediff.module(real_c, "-c", "+-x86-branches-within-32B-boundaries", "--codegen")
    assert module["counts"]["text_bytes"]["candidate"] > module["counts"]["text_bytes"]["baseline"]
    assert (module["ir_status"], module["codegen_status"]) == ("same", "differs")


def test_stack_size_spills_and_text_bytes(pipediff, real_c):
    module = pipediff.module(real_c, "-b", "O2", "-c", "+-regalloc=fast -optimize-regalloc=false", "--codegen")
    assert (module["ir_status"], module["codegen_status"]) == ("same", "differs")
    for count in ("spills", "stack_bytes", "machine"):
        assert module["counts"][count]["candidate"] > module["counts"][count]["baseline"]
    pipediff("emit", "O2", real_c, "--codegen", "-o", "a.o")
    sizes = {words[3]: int(words[1], 16) for words in map(str.split, run("llvm-nm-22", "-S", "a.o").stdout.splitlines())
             if len(words) == 4}
    for name, function in by_name(module["functions"]).items():
        assert function["counts"]["text_bytes"]["baseline"] == sizes[name]
