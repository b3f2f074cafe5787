"""A program that cannot be built or trained is told why, and the others go on."""
import pytest

from support import by_name

FILES = {
    "good.c": "int main(void) { return 0; }\n",
    "needs.c": "int absent(void);\nint main(void) { return absent(); }\n",
    "again.c": "int main(void) { return 1; }\n",
    "arm.ll": 'target triple = "aarch64-unknown-linux-gnu"\ndefine i32 @other() {\n  ret i32 0\n}\n',
    "bare.ll": "define i32 @other() {\n  ret i32 0\n}\n",
    "syntax.c": "int main( {\n",
    "abrupt.c": "void _exit(int);\nint main(void) { _exit(0); }\n",
    "reads.c": "int open(const char *, int, ...);\nint main(int n, char **v) { return open(v[1], 0) < 0; }\n",
}


def compare(pipediff, programs, candidate):
    """The messages of the programs that fail, beside a good one."""
    for name, text in FILES.items():
        pipediff.write(f"corpus/{name}", text)
    programs = {**programs, "good": 'source = "good.c"'}
    manifest = pipediff.write("corpus/all.toml",
                              "".join(f'[[program]]\nname = "{name}"\n{keys}\n' for name, keys in programs.items()))
    modules = by_name(pipediff.ab(manifest, "-b", "O2", "-c", candidate, status=2)["modules"])
    assert modules["good"]["status"] in ("same", "differs")
    failed = {name: module for name, module in modules.items() if "failure" in module}
    assert {module["status"] for module in failed.values()} == {"unreadable"}
    return {name: module["failure"]["message"] for name, module in failed.items()}


@pytest.mark.parametrize("candidate", ["+probes", "+lto=thin", "+lto=full"])
def test_programs_that_do_not_link(pipediff, candidate):
    messages = compare(pipediff, {
        "undefined": 'source = "needs.c"',
        "duplicate": 'source = ["good.c", "again.c"]',
        "mixed": 'source = ["good.c", "arm.ll"]',
        "bare": 'source = ["good.c", "bare.ll"]',
        "library": 'source = "good.c"\nlink = ["-lno-such-library"]',
        "syntax": 'source = "syntax.c"',
    }, candidate)
    assert "undefined symbol: absent" in messages["undefined"]
    assert "duplicate symbol: main" in messages["duplicate"] and "again.c" in messages["duplicate"]
    assert "aarch64" in messages["mixed"] and "a program has one target" in messages["mixed"]
    assert "no target" in messages["bare"]
    assert "no-such-library" in messages["library"]
    assert "syntax.c:1" in messages["syntax"]


@pytest.mark.parametrize("lto", ["thin", "full"])
@pytest.mark.parametrize("files, cause", [(["needs.c"], "undefined symbol: absent"),
                                          (["good.c", "again.c"], "duplicate symbol: main")])
def test_the_lto_link_itself_names_the_symbol(pipediff, lto, files, cause):
    for name in files:
        pipediff.write(name, FILES[name])
    assert cause in pipediff.error("emit", f"O2 lto={lto}", ".", "--program")


@pytest.mark.parametrize("training", ["+pgo-train", "+sample-train"])
def test_training_runs_that_fail(pipediff, training):
    messages = compare(pipediff, {
        "status": 'source = "again.c"',
        "abrupt": 'source = "abrupt.c"',
        "finds": 'source = "reads.c"\ntrain = ["{folder}/good.c"]',
        "misses": 'source = "reads.c"\ntrain = ["good.c"]',
    }, training)
    assert set(messages) == {"status", "abrupt", "misses"}
    assert "the training run fails (exit status 1)" in messages["status"]
    assert "no usable profile" in messages["abrupt"]


def test_link_flags_need_a_program(pipediff):
    pipediff.write("good.c", FILES["good.c"])
    assert "are for --program" in pipediff.error("ab", "good.c", "-c", "+probes", "--link-flag=-lm")
