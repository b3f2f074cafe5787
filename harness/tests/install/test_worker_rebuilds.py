"""The worker follows the LLVM that it was built for. CMake and the linker run; the objects are those of our build."""
import os
import shutil

import pytest

import reuse_object
from support import BUILD, run


@pytest.mark.parametrize("kind", ["installed", "build tree"])
def test_a_changed_llvm_gets_a_new_worker(pipediff, monkeypatch, kind):
    objects = pipediff.folder / "objects"
    objects.mkdir()
    for made in BUILD.rglob("*.cpp.o"):
        if {"worker.dir", "pipediff-worker.dir", "model.dir"} & set(made.parts):
            shutil.copyfile(made, objects / reuse_object.portable_name(made))
    monkeypatch.setenv("OBJECTS", str(objects))
    monkeypatch.setenv("CMAKE_CXX_COMPILER_LAUNCHER", f"/usr/bin/python3;-S;{reuse_object.__file__}")
    monkeypatch.setenv("XDG_CACHE_HOME", str(pipediff.folder / "user-cache"))
    real = run("llvm-config-22", "--cmakedir").stdout.strip()
    pipediff.write("llvm/lib/cmake/llvm/LLVMConfig.cmake", f"include({real}/LLVMConfig.cmake)")
    library = pipediff.write("llvm/lib/libLLVMCore.a", "old")
    if kind == "build tree":
        pipediff.write("llvm/CMakeCache.txt", "")

    def builds():
        done = pipediff("pipeline", "instcombine llvm=llvm")
        assert "instcombine" in done.stdout
        return "building the worker" in done.stderr

    assert builds() and not builds()
    (compiled,) = pipediff.folder.glob("user-cache/pipediff/workers/*/CMakeFiles/pipediff-worker.dir/main.cpp.o")
    first_compiled = compiled.stat().st_mtime_ns
    library.write_text("new")
    os.utime(library, (1, 1))
    assert builds() and not builds()
    # In a build tree, Ninja can tell from the dates what to compile again.
    assert (compiled.stat().st_mtime_ns > first_compiled) == (kind == "installed")
