"""The oracle: an unedited variant gives the bytes of opt and llc."""
import re

import pytest

from support import SAMPLE, case, front_end, opt, run

LEVELS = [f"default<{level}>" for level in ("O0", "O1", "O2", "O3", "Os", "Oz")]
PRE_LINK = ["lto-pre-link<O2>", "thinlto-pre-link<O2>", "lto-pre-link<O3>,lto<O3>", "thinlto-pre-link<O3>,thinlto<O3>"]
TARGETS = ["aarch64-linux-gnu", "arm64-apple-macos", "riscv64-linux-gnu", "armv7-linux-gnueabihf", "i686-linux-gnu",
           "x86_64-windows-msvc", "powerpc64le-linux-gnu", "s390x-linux-gnu", "mips64-linux-gnu", "wasm32",
           "nvptx64-nvidia-cuda", "amdgcn-amd-amdhsa", "loongarch64", "hexagon", "avr"]
PORTABLE = """
static int clamp(int x) { return x < 0 ? 0 : x > 255 ? 255 : x; }
void brighten(unsigned char* pixels, int count, int by) {
  for (int i = 0; i < count; ++i) pixels[i] = clamp(pixels[i] + by);
}
float dot(const float* a, const float* b) { return a[0] * b[0] + a[1] * b[1] + 0.3f; }
float same_dot(const float* a, const float* b) { return a[0] * b[0] + a[1] * b[1] + 0.3f; }
int days(int month) { switch (month) { case 2: return 28; case 4: case 6: case 9: case 11: return 30; } return 31; }
"""


def without_block_names(text):
    """The numbers that keep the names of blocks apart start again in llc. They show only in comments."""
    return re.sub(r"(?<=[#;] %)[\w.]+", lambda name: re.sub(r"\d", "", name[0]), text)


def assembly(pipediff, variant, module):
    return without_block_names(pipediff("emit", variant, module, "--codegen").stdout)


def llc(module, passes, *flags):
    """What opt and then llc give. Between them is bitcode, which keeps the order of use lists."""
    pic = ["-relocation-model=pic"] if "PIC Level" in module.read_text() else []
    run("opt-22", f"-passes={passes}", module, "-o", "stock.bc")
    return without_block_names(run("llc-22", *pic, *flags, "stock.bc", "-o", "-").stdout)


@pytest.fixture(params=["real_c", "real_cpp"])
def real(request):
    return request.getfixturevalue(request.param)


@pytest.mark.parametrize("passes", [*LEVELS, *PRE_LINK, "lto<O3>", "thinlto<O2>"])
def test_equals_opt(pipediff, real, passes):
    assert pipediff("emit", passes, real).stdout == opt(passes, real)


@pytest.mark.parametrize("passes", LEVELS + PRE_LINK)
def test_equals_opt_with_probes(pipediff, real, passes):
    output = pipediff("emit", f"{passes} probes", real).stdout
    assert "call void @llvm.pseudoprobe" in output
    assert output == opt(passes, real, "-pseudo-probe-for-profiling")


@pytest.mark.parametrize("flag", ["-force-vector-width=2", "-unroll-count=2", "-mattr=+avx2", "-opt-bisect-limit=30",
                                  "-vectorize-loops=false", "-enable-merge-functions", "-mtriple=aarch64-linux-gnu"])
def test_a_flag_acts_as_in_opt(pipediff, flag):
    source = front_end(pipediff.write("portable.c", PORTABLE), pipediff.folder / "portable.ll")
    expected = opt("default<O3>", source, flag)
    assert expected != opt("default<O3>", source)
    assert pipediff("emit", f"O3 {flag}", source).stdout == expected


def test_strip_debug_acts_as_in_opt(pipediff):
    source = case("debug-x86-lea")
    assert pipediff("emit", "O2 strip-debug", source).stdout == opt("default<O2>", source, "-strip-debug")


def test_optnone_is_honoured(pipediff):
    source = front_end(pipediff.write("portable.c", PORTABLE), "portable.ll", "-O0")
    output = pipediff("emit", "O2", source).stdout
    assert "alloca" in output
    assert output == opt("default<O2>", source)


def test_none_only_reads_and_prints_bitcode(pipediff, real_c):
    run("opt-22", real_c, "-o", "input.bc")
    pipediff("emit", "none", "input.bc", "-o", "out/output.ll")
    assert (pipediff.folder / "out/output.ll").read_text() == run("opt-22", "-S", "input.bc").stdout


def test_a_source_gets_the_front_end_flags_of_its_variant(pipediff):
    source = pipediff.write("portable.c", PORTABLE)
    assert "minsize" in pipediff("emit", "Oz", source).stdout
    assert "minsize" not in pipediff("emit", "O2", source).stdout
    assert 'triple = "riscv64' in pipediff("emit", "O2 -mtriple=riscv64-linux-gnu", source).stdout


def test_a_source_is_compiled_for_the_variants_processor(pipediff):
    source = pipediff.write("portable.c", PORTABLE)
    assert "%ymm" in pipediff("emit", "O2 -mcpu=skylake", source, "--codegen").stdout


def test_a_source_ends_as_clang_would_leave_it(pipediff):
    run("clang-22", "-O2", "-S", "-emit-llvm", SAMPLE, "-o", "clang.ll")
    pipediff("emit", "O2", SAMPLE, "-o", "ours.ll")
    pipediff("diff", "clang.ll", "ours.ll", status=0)


@pytest.mark.parametrize("target", TARGETS)
def test_equals_opt_and_llc_on_other_targets(pipediff, target):
    source = front_end(pipediff.write("portable.c", PORTABLE), pipediff.folder / "portable.ll", f"--target={target}",
                       "-nogpulib")
    assert pipediff("emit", "O3", source).stdout == opt("default<O3>", source)
    assert assembly(pipediff, "O3", source) == llc(source, "default<O3>", "-O3")


@pytest.mark.parametrize("level, codegen_level", [("O0", "O0"), ("O1", "O1"), ("O2", "O2"), ("Oz", "O2")])
def test_equals_llc(pipediff, real, level, codegen_level):
    assert assembly(pipediff, level, real) == llc(real, f"default<{level}>", f"-{codegen_level}")


def test_an_object_equals_that_of_llc(pipediff, real_c):
    pipediff("emit", "O2", real_c, "--codegen", "-o", "ours.o")
    run("opt-22", "-passes=default<O2>", real_c, "-o", "stock.bc")
    run("llc-22", "-O2", "-relocation-model=pic", "-filetype=obj", "stock.bc", "-o", "stock.o")
    assert (pipediff.folder / "ours.o").read_bytes() == (pipediff.folder / "stock.o").read_bytes()


def test_a_failure_writes_no_file(pipediff):
    done = pipediff("emit", "O2 probes", case("broken-probe-musttail"), "-o", "out.ll", status=1)
    assert "pseudo-probe" in done.stderr
    assert not (pipediff.folder / "out.ll").exists()
