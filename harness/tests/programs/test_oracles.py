"""What pipediff builds is what clang and lld build."""
import re

import pytest

from program_support import C_PROGRAM, CXX_PROGRAM, TABLE_OF_STRINGS, section, train_with_clang, write_program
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


def code(executable):
    return [section(executable, name) for name in (".text", ".plt", ".init")]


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
    assert code("ours") == code("stock")
    assert run("./ours").stdout == run("./stock").stdout != ""


@pytest.mark.parametrize("variant, flags", [
    ("O2", ["-O2"]),
    ("O3 lto=thin", ["-O3", "-flto=thin"]),
    ("Os lto=full", ["-Os", "-flto"]),
    ("O2 pgo-gen -profile-file=default_%m.profraw", ["-O2", "-fprofile-generate"]),
    ("O2 lto=thin pgo-gen -profile-file=default_%m.profraw", ["-O2", "-flto=thin", "-fprofile-generate"]),
])
def test_other_builds_have_clangs_code(pipediff, variant, flags):
    program = write_program(pipediff, C_PROGRAM)
    run("clang-22", *flags, "-fuse-ld=lld", *C_PROGRAM, "-lm", "-o", "stock")
    pipediff("emit", variant, *program, "--codegen", "-o", "ours")
    assert section("ours", ".text") == section("stock", ".text")


@pytest.mark.parametrize("variant, flag", [("O2", "-fno-lto"), ("O2 lto=thin", "-flto=thin"), ("O2 lto=full", "-flto")])
def test_a_table_of_strings_becomes_relative_as_with_clang(pipediff, variant, flag):
    program = write_program(pipediff, TABLE_OF_STRINGS)
    run("clang-22", "-O2", flag, "-fuse-ld=lld", *TABLE_OF_STRINGS, "-lm", "-o", "stock")
    assert "llvm.load.relative" in pipediff("emit", variant, *program).stdout
    pipediff("emit", variant, *program, "--codegen", "-o", "ours")
    assert section("ours", ".text") == section("stock", ".text")


def test_training_gives_the_code_of_clangs_own_cycle(pipediff):
    program = write_program(pipediff, C_PROGRAM)
    profile = train_with_clang("clang-22", C_PROGRAM, "-flto=thin")
    run("clang-22", "-O2", "-flto=thin", f"-fprofile-use={profile}", "-fuse-ld=lld", *C_PROGRAM, "-lm", "-o", "stock")
    pipediff("emit", "O2 lto=thin pgo-train", *program, "--codegen", "-o", "ours")
    assert section("ours", ".text") == section("stock", ".text")


def test_an_instrumented_lto_build_writes_clangs_profile(pipediff):
    program = write_program(pipediff, C_PROGRAM)
    stock = train_with_clang("clang-22", C_PROGRAM, "-flto=thin")
    pipediff("emit", "O2 lto=thin pgo-gen", *program, "--codegen", "-o", "ours")
    run("env", "LLVM_PROFILE_FILE=ours.profraw", "./ours")

    def counts(profile):
        return run("llvm-profdata-22", "merge", "--text", profile).stdout

    assert counts("ours.profraw") == counts(stock)
    assert "apply" in counts(stock)


LIBRARY = {
    "main.c": "int main(void) { return 7; }\n",
    "hook.c": "int hook(void) { return 5; }\n",
    "twice.c": "int hook(void);\nint twice(void) { return 2 * hook(); }\n",
}


@pytest.mark.parametrize("lto", ["thin", "full"])
@pytest.mark.parametrize("attribute", ["", "__attribute__((weak))"], ids=["strong", "weak"])
def test_a_program_keeps_its_own_of_the_names_in_a_static_library(pipediff, lto, attribute):
    write_program(pipediff, LIBRARY)
    run("clang-22", "-O2", "-c", *LIBRARY)
    run("llvm-ar-22", "rc", "lib.a", "main.o", "hook.o", "twice.o")
    pipediff.write("own.c", f"int twice(void), puts(const char *);\n{attribute} int hook(void) {{ return 1; }}\n"
                            'int main(void) { puts("own"); return twice(); }\n')
    run("clang-22", "-O2", f"-flto={lto}", "-fuse-ld=lld", "own.c", "lib.a", "-lm", "-o", "stock")
    pipediff("emit", f"O2 lto={lto}", "own.c", "--program", "--link-flag=lib.a", "--codegen", "-o", "ours")
    assert run("./ours", status=2).stdout == run("./stock", status=2).stdout == "own\n"
    if not attribute:
        assert code("ours") == code("stock")
