"""`pipediff corpus add` with objects, archives, Rust and Csmith."""
from pathlib import Path

import pytest

from corpus_support import defined, function, listed
from support import PROBES, run

EMBED = ("-O2", "-Xclang", "-fembed-bitcode=all")
RUST = "pub fn total(values: &[u32]) -> u32 { values.iter().map(|x| x ^ 7).fold(0, u32::wrapping_add) }\n"


def compiled(pipediff, name, symbol, *flags):
    source = pipediff.write("source.c", function(symbol))
    Path(name).parent.mkdir(exist_ok=True)
    run("clang-22", *flags, "-c", source, "-o", name)
    return name


def add(pipediff, *arguments, status=0):
    return pipediff("corpus", "add", "corpus", *arguments, "--name", "p", status=status).stdout


@pytest.mark.parametrize("target", ["x86_64-linux-gnu", "arm64-apple-macos", "x86_64-windows-msvc", "riscv32-none-elf"])
def test_an_object_gives_the_bitcode_that_was_embedded(pipediff, target):
    assert "Warning" not in add(pipediff, compiled(pipediff, "a.o", "f", *EMBED, f"--target={target}"))
    run("clang-22", "-O2", f"--target={target}", "-Xclang", "-disable-llvm-passes", "-emit-llvm", "-c", "source.c")
    pipediff("diff", "source.bc", "corpus/p/a.o.bc")


@pytest.mark.parametrize("flags", [("-fembed-bitcode",), ("-flto=thin",), ("-flto", "-ffat-lto-objects")], ids=str)
def test_bitcode_from_after_the_optimiser_is_added_with_a_warning(pipediff, flags):
    assert "p/a.o.bc is already optimised" in add(pipediff, compiled(pipediff, "a.o", "f", "-O2", *flags))


@pytest.mark.parametrize("kind", ["q", "qT"], ids=["whole", "thin"])
def test_an_archive_gives_each_member_even_if_two_share_a_name(pipediff, kind):
    run("ar", kind, "lib é.A", compiled(pipediff, "one/a.o", "f", *EMBED), compiled(pipediff, "two/a.o", "g", *EMBED),
        compiled(pipediff, "plain.o", "h", "-O2"))
    assert "no bitcode in 1 of its members" in add(pipediff, "lib é.A")
    assert defined(pipediff) == {"p/lib é.A/a.o.bc": ["f"], "p/lib é.A/a.o-2.bc": ["g"]}


@pytest.mark.parametrize("linker", ["bfd", "lld"])
def test_a_linked_library_gives_all_of_its_modules(pipediff, linker):
    for name in "fgh":
        pipediff.write(f"{name}.c", function(name))
    run("clang-22", *EMBED, "-shared", f"-fuse-ld={linker}", "f.c", "g.c", "h.c", "-o", "lib.so.1")
    add(pipediff, "lib.so.1")
    assert defined(pipediff) == {f"p/lib.so.1/{name}.c.bc": [name] for name in "fgh"}


def test_a_build_folder_is_searched_and_its_duplicates_are_dropped(pipediff):
    run("ar", "q", "build/lib.a", compiled(pipediff, "build/a.o", "f", *EMBED))
    compiled(pipediff, "build/b.O", "g", *EMBED)
    Path("build/loop").symlink_to(".")
    assert "1 duplicate, lib.a/a.o.bc" in add(pipediff, "build")
    assert listed(pipediff) == ["p/a.o.bc", "p/b.O.bc"]
    assert sorted(path.name for path in Path("corpus").rglob("*.bc")) == ["a.o.bc", "b.O.bc"]


def test_files_without_usable_bitcode_say_what_to_do(pipediff):
    compiled(pipediff, "plain.o", "f", "-O2")
    compiled(pipediff, "marker.o", "f", "-O2", "-fembed-bitcode=marker")
    run("ar", "q", "whole.a", compiled(pipediff, "a.o", "f", *EMBED))
    pipediff.write("cut.a", Path("whole.a").read_bytes()[:300])
    pipediff.write("notes.txt", "text")
    said = add(pipediff, "plain.o", "marker.o", "cut.a", "notes.txt", status=2)
    assert said.count("-Xclang -fembed-bitcode=all") == 2 and "cut.a: it is damaged" in said and "neither IR" in said
    assert "corpus add" in pipediff.module("a.o", *PROBES, status=2)["failure"]["message"]


def test_a_rust_file_is_compiled_without_llvms_passes(pipediff):
    pipediff.write("ma lib.rs", RUST)
    pipediff.write("main.rs", RUST + 'fn main() { println!("{}", total(&[1, 2])); }')
    pipediff.write("bad.rs", "fn f( {")
    said = add(pipediff, "ma lib.rs", "main.rs", "bad.rs")
    assert "Warning" not in said and "bad.rs: rustc cannot compile it: error" in said
    modules = defined(pipediff)
    assert sorted(modules) == ["p/ma lib.bc", "p/main.bc"]
    assert all(any("total" in name for name in names) for names in modules.values())


def test_a_rust_library_built_as_usual_is_already_optimised(pipediff):
    source = pipediff.write("sums.rs", "#[inline(never)]\n" + RUST)
    run("rustc", "-O", "-Ccodegen-units=1", "--crate-type=rlib", source)
    said = add(pipediff, "libsums.rlib")
    assert "already optimised" in said and "Could not use" not in said and "1 module" in said


def test_a_cargo_package_brings_its_dependencies_but_no_build_script(pipediff):
    package = '[package]\nname = "{}"\nversion = "0.1.0"\nedition = "2021"\n'
    pipediff.write("app/Cargo.toml", package.format("app") + '[dependencies]\nsums = { path = "sums" }\n'
                   "[profile.release]\nlto = true\n")
    pipediff.write("app/build.rs", "fn main() {}")
    pipediff.write("app/src/main.rs", 'fn main() { println!("{}", sums::total(&[1, 2])); }')
    pipediff.write("app/sums/Cargo.toml", package.format("sums"))
    pipediff.write("app/sums/src/lib.rs", RUST)
    assert "Warning" not in add(pipediff, "app")
    assert listed(pipediff) == ["p/app.bc", "p/sums.bc"] and not Path("app/target").exists()


def test_csmith_seeds_give_csmiths_own_programs(pipediff):
    add(pipediff, "--csmith", "3,1-2", "--csmith-option=--max-funcs", "--csmith-option=1")
    assert listed(pipediff) == [f"p/seed-{seed}.c" for seed in (1, 2, 3)] and not Path("platform.info").exists()
    assert Path("corpus/p/seed-2.c").read_text() == run("csmith", "--seed", 2, "--max-funcs", 1).stdout
    assert all("main" in names for names in defined(pipediff).values())
