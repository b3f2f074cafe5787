"""`pipediff corpus add` with a compilation database."""
import json
import shutil
from pathlib import Path

import pytest

from corpus_support import database, defined, flags_in, function, listed
from support import run


def add(pipediff, *arguments, status=0):
    return pipediff("corpus", "add", "corpus", *arguments, status=status).stdout


def test_a_cmake_project_for_gcc_is_compiled_with_its_own_flags(pipediff):
    pipediff.write("mon projet é/CMakeLists.txt", """
        cmake_minimum_required(VERSION 3.20)
        project(p C)
        add_compile_options(-O0 -Wall -Werror -Wlogical-op -fconserve-stack -flto)
        add_compile_definitions("TEXT=\\"a b\\"")
        include_directories("mes en-têtes")
        add_library(static STATIC one/a.c two/a.c)
        target_precompile_headers(static PRIVATE <string.h>)
        add_library(again STATIC one/a.c)""")
    pipediff.write("mon projet é/mes en-têtes/name.h", "#define NAME from_header\n")
    pipediff.write("mon projet é/one/a.c",
                   '#include "name.h"\n_Static_assert(sizeof TEXT == 4, "");' + function("NAME"))
    pipediff.write("mon projet é/two/a.c", "int length(char *s) { return strlen(s); }")
    run("cmake", "-S", "mon projet é", "-B", "mon projet é/build", "-G", "Ninja", "-DCMAKE_C_COMPILER=gcc",
        "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
    run("ninja", "-C", "mon projet é/build")
    before = set(Path("mon projet é").rglob("*"))
    said = add(pipediff, "mon projet é/build")
    assert "-fconserve-stack (3 files)" in said and "1 duplicate" in said and "Warning" not in said
    assert defined(pipediff) == {"mon projet é/one/a.c": ["from_header"], "mon projet é/two/a.c": ["length"]}
    assert set(Path("mon projet é").rglob("*")) == before


def test_response_files_and_relative_paths_start_where_the_compiler_ran(pipediff):
    pipediff.write("project/src/a.c", '#include "name.h"\n' + function("NAME") + function("OTHER"))
    pipediff.write("project/my headers/name.h", "#define NAME first\n")
    pipediff.write("project/build/rsp/outer", b"\xef\xbb\xbf-I '../my headers'\r\n@rsp/inner\r\n")
    pipediff.write("project/build/rsp/inner", "-DOTHER=second -MD -MF a.d")
    commands = [{"directory": ".", "file": "../src/a.c", "command": "ccache cc @rsp/outer -o a.o -c ../src/a.c"}]
    pipediff.write("project/build/compile_commands.json", json.dumps(commands, indent=1).replace("\n", "\r\n")
                   .encode("utf-8-sig"))
    Path("project/compile_commands.json").symlink_to("build/compile_commands.json")
    add(pipediff, "project")
    assert defined(pipediff) == {"project/a.c": ["first", "second"]}
    assert not Path("project/build/a.d").exists()


def test_a_command_is_split_as_the_shell_splits_it(pipediff):
    words = r"""-DA="\"x y\"" -DB='a\b' -DC=a\ b -DD="c\d" -D E='"'"'" "-DF=\$" -DG= -DH=é"""
    pipediff.write("project/build/a.c", function("f"))
    database(pipediff, ("a.c", f"cc {words} -c a.c"))
    add(pipediff, "project/build")
    by_the_shell = run("sh", "-c", rf"printf '%s\n' {words}").stdout.splitlines()
    assert flags_in("corpus/project/corpus.toml")[0][1:] == by_the_shell


@pytest.mark.parametrize("flag", ["-fno-tree-loop-distribute-patterns", "-mindirect-branch=thunk-extern", "-march=none",
                                  "-fno-gcse", "-std=gnu++17", "-fsanitize=bounds-strict", "-fexec-charset=none"])
def test_only_the_flag_that_clang_refuses_is_left_out(pipediff, flag):
    pipediff.write("project/build/a.c", function("f"))
    database(pipediff, ("a.c", ["gcc", "-fwrapv", flag, "-fPIC", "-Wp,-DA", "-Wp,-MMD,a.d", "-c", "a.c"]))
    assert f"{flag} (1 file)" in add(pipediff, "project/build")
    assert flags_in("corpus/project/corpus.toml") == [["-Wno-everything", "-fwrapv", "-fPIC", "-Wp,-DA"]]


def test_the_compiler_decides_the_language_and_the_target(pipediff):
    for name in ("a.c", "b.c", "c.inc"):
        pipediff.write(f"project/build/{name}", function(name[0]))
    database(pipediff, ("a.c", "/usr/bin/g++-12 -c a.c"), ("c.inc", "cc -x c -c c.inc"),
             ("b.c", "LANG=C aarch64-linux-gnu-gcc -mcpu=cortex-a53 -c b.c"))
    add(pipediff, "project/build")
    assert defined(pipediff) == {"project/a.c": ["_Z1ai"], "project/b.c": ["b"], "project/c.inc": ["c"]}
    arm = pipediff("emit", "none", "corpus", "--module", "project/b.c").stdout
    assert "aarch64" in arm and "cortex-a53" in arm


def test_files_that_fail_are_reported_and_the_rest_is_added(pipediff):
    pipediff.write("project/build/old.c", "main() { return undeclared(); }")
    pipediff.write("project/build/bad.c", "int f( {")
    pipediff.write("project/build/loop", "@loop")
    reasons = {"bad.c": ("cc -c bad.c", "bad.c:1"), "gone.c": ("cc -c gone.c", "no such file"),
               "start.S": ("cc -c start.S", "not a C or C++"), "r.c": ("cc @absent r.c", "absent"),
               "l.c": ("cc @loop l.c", "16 deep"), "q.c": ("cc 'q.c", "not closed"), "w.c": ("cl.exe /c w.c", "cl.exe"),
               "n.c": (None, "needs a 'directory'"), "e.c": ([], "no compiler")}
    database(pipediff, ("old.c", "cc -c old.c"), *((file, words) for file, (words, _) in reasons.items()))
    said = add(pipediff, "project/build")
    assert listed(pipediff) == ["project/old.c"] and "Could not use 9 files" in said
    for text in (said, Path("corpus/project/left-out.txt").read_text()):
        for file, (_, reason) in reasons.items():
            assert any(f"{file}: " in line and reason in line for line in text.splitlines()), (file, text)


def test_one_file_with_two_sets_of_flags_is_two_modules(pipediff):
    pipediff.write("project/build/a.c", function("NAME"))
    database(pipediff, ("a.c", "cc -DNAME=f a.c"), ("a.c", "cc -DNAME=g a.c"), ("a.c", "cc -DNAME=g -DUNUSED a.c"))
    add(pipediff, "project/build")
    assert defined(pipediff) == {"project/a.c": ["f"], "project/a-2.c": ["g"]}


def test_a_frozen_part_needs_no_project_and_may_move(pipediff):
    pipediff.write("project/build/a.c", function("NAME"))
    database(pipediff, ("a.c", "cc -c a.c"))
    add(pipediff, "project/build", "--freeze", "--flag=-DNAME=f")
    shutil.rmtree("project")
    Path("corpus").rename("moved")
    assert defined(pipediff, "moved") == {"project/a.c.bc": ["f"]}


def test_a_part_is_replaced_only_on_request_and_only_by_one_that_works(pipediff):
    source = pipediff.write("a.c", function("f"))
    add(pipediff, "a.c", "--freeze")
    source.write_text(function("g"))
    assert "--replace" in pipediff.error("corpus", "add", "corpus", "a.c")
    assert "nothing was added" in pipediff.error("corpus", "add", "corpus", pipediff.write("bad/a.c", "{"), "--replace")
    assert defined(pipediff) == {"a/a.c.bc": ["f"]}
    add(pipediff, "a.c", "--replace")
    assert defined(pipediff) == {"a/a.c": ["g"]}
    assert sorted(str(path) for path in Path("corpus").rglob("*")) == ["corpus/a", "corpus/a/corpus.toml"]

    inside = pipediff.write("corpus/a/a.c", function("h"))
    assert "would be replaced" in pipediff.error("corpus", "add", "corpus", inside, "--replace")
    own = pipediff.write("corpus/mine/notes.txt", "")
    assert "did not make it" in pipediff.error("corpus", "add", "corpus", "a.c", "--name", "mine", "--replace")
    assert own.exists() and inside.exists()


@pytest.mark.parametrize("arguments, words", [
    (["ad", "corpus"], "'add'"),
    (["add", "corpus"], "nothing to add"),
    (["add", "corpus", "missing.json"], "does not exist"),
    (["add", "corpus", "object.json"], "not a compilation database"),
    (["add", "corpus", "deep.json"], "100 deep"),
    (["add", "object.json", "a.c"], "name the corpus first"),
    (["add", "corpus", "a.c", "--name", "../a"], "without a slash"),
    (["add", "corpus", "--csmith", "9-1"], "1-100"),
    (["add", "corpus", "--csmith", "1-4000000000"], "at most"),
    (["list", "a.c", "--freeze"], "corpus add"),
    (["subset", "a.c"], "-o FILE.toml"),
], ids=lambda value: value if isinstance(value, str) else "")
def test_a_bad_call(pipediff, arguments, words):
    pipediff.write("a.c", function("f"))
    pipediff.write("object.json", "{}")
    pipediff.write("deep.json", "[" * 1_000_000)
    assert words in pipediff.error("corpus", *arguments)
    assert not list(Path("corpus").glob("*"))


def test_ab_points_to_corpus_add(pipediff):
    assert "corpus add" in pipediff.error("ab", database(pipediff), "-c", "+probes")
