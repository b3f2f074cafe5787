"""What pipediff builds is what clang and lld build."""
import re

import pytest

from program_support import C_PROGRAM, CXX_PROGRAM, section, train_with_clang, write_program
from support import run

LANGUAGES = {
    "c": ("clang-22", C_PROGRAM, "apply:20000:10000\n 1: 10000 ways:10000\n 2: 10000\nways:10000:10000\n 1: 10000\n"),
    "c++": ("clang++-22", CXX_PROGRAM,
            "main:60000:1\n 1: 1\n 3: 20000\n 5: 20000 _ZNK6Square4areaEi:20000\n"
            "_ZNK6Square4areaEi:20000:20000\n 1: 20000\n"),
}


def comparable(bitcode):
    """Without what says where the module came from: its name, its summary, and the hash on promoted statics."""
    text = run("llvm-dis-22", bitcode, "-o", "-").stdout
    return re.sub(r"^; ModuleID.*|^\^\d+ = .*| *; preds = .*|(?<=\.llvm\.)\d+", "", text, flags=re.MULTILINE).strip()


def as_bitcode(text):
    """Reading a module resets the attributes of its intrinsics, so ours take the same way as lld's."""
    run("llvm-as-22", "-o", "unit.bc", stdin=text)
    return "unit.bc"


def profile_options(pipediff, language, profile):
    """The modifier, and clang's flags."""
    driver, files, samples = LANGUAGES[language]
    if profile == "instrumentation":
        path = train_with_clang(driver, files)
        return f"pgo-use={path}", [f"-fprofile-use={path}"]
    if profile == "sample":
        path = pipediff.write("samples.prof", samples)
        return f"sample-use={path}", [f"-fprofile-sample-use={path}"]
    return "", []


@pytest.mark.parametrize("profile", ["none", "instrumentation", "sample"])
@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("lto", ["thin", "full"])
def test_post_link_ir_and_code_equal_those_of_clang_and_lld(pipediff, lto, language, profile):
    driver, files, _ = LANGUAGES[language]
    program = write_program(pipediff, files)
    modifier, flags = profile_options(pipediff, language, profile)
    objects = [name.split(".")[0] + ".o" for name in files]
    run(driver, "-O2", f"-flto={lto}", *flags, "-fdebug-compilation-dir=.", "-c", *files)
    run(driver, "-O2", f"-flto={lto}", *flags, "-fuse-ld=lld", "-Wl,--save-temps", *objects, "-lm", "-o", "stock")
    units = [f"{name}.4.opt.bc" for name in objects] if lto == "thin" else ["stock.0.4.opt.bc"]

    variant = f"O2 lto={lto} {modifier}"
    ours = pipediff("emit", variant, *program).stdout
    our_units = re.split(r"^; ModuleID.*", ours, flags=re.MULTILINE)[1:]
    assert [comparable(as_bitcode(unit)) for unit in our_units] == [comparable(unit) for unit in units]
    assert ("function_entry_count" in ours) == (profile != "none")
    pipediff("emit", variant, *program, "--codegen", "-o", "ours")
    # lld numbers the slots of shared libraries' functions by the symbols of its inputs, bitcode or native. So the
    # native objects of its own LTO are linked again, as ours are.
    natives = [f"stock.lto.{name}" for name in objects] if lto == "thin" else ["stock.lto.o"]
    run(driver, "-fuse-ld=lld", *natives, "-lm", "-o", "relinked")
    assert section("ours", ".text") == section("relinked", ".text")
    if language == "c":
        assert section("ours", ".text") == section("stock", ".text")
    assert run("./ours").stdout == run("./stock").stdout != ""


@pytest.mark.parametrize("variant, flags", [
    ("O2", ["-O2"]),
    ("O3 lto=thin", ["-O3", "-flto=thin"]),
    ("Os lto=full", ["-Os", "-flto"]),
    ("O2 pgo-gen -profile-file=default_%m.profraw", ["-O2", "-fprofile-generate"]),
])
def test_other_builds_have_clangs_code(pipediff, variant, flags):
    program = write_program(pipediff, C_PROGRAM)
    run("clang-22", *flags, "-fuse-ld=lld", *C_PROGRAM, "-lm", "-o", "stock")
    pipediff("emit", variant, *program, "--codegen", "-o", "ours")
    assert section("ours", ".text") == section("stock", ".text")


def test_training_gives_the_code_of_clangs_own_cycle(pipediff):
    program = write_program(pipediff, C_PROGRAM)
    profile = train_with_clang("clang-22", C_PROGRAM, "-flto=thin")
    run("clang-22", "-O2", "-flto=thin", f"-fprofile-use={profile}", "-fuse-ld=lld", *C_PROGRAM, "-lm", "-o", "stock")
    pipediff("emit", "O2 lto=thin pgo-train", *program, "--codegen", "-o", "ours")
    assert section("ours", ".text") == section("stock", ".text")


def test_an_instrumented_lto_build_writes_clangs_profile(pipediff):
    """The code cannot be compared byte by byte: lld puts its own LTO output after the profile runtime."""
    program = write_program(pipediff, C_PROGRAM)
    stock = train_with_clang("clang-22", C_PROGRAM, "-flto=thin")
    pipediff("emit", "O2 lto=thin pgo-gen", *program, "--codegen", "-o", "ours")
    run("env", "LLVM_PROFILE_FILE=ours.profraw", "./ours")

    def counts(profile):
        return run("llvm-profdata-22", "merge", "--text", profile).stdout

    assert counts("ours.profraw") == counts(stock)
    assert "apply" in counts(stock)
