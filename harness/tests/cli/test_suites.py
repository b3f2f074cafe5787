"""Folders, corpus manifests and suites."""
import shutil
import tomllib
from pathlib import Path

import pytest

from support import PLUGIN_FILE, PROBES, ROOT, by_name, case, functions

SUITE = """\
inputs = "données d'essai"
baseline = "none"
measure = "none"

[[comparison]]
name = "combiné"
candidate = "instcombine"

[[comparison]]
candidate = 'burn<1> plugin="mes passes.so"'
expect = "same"
"""


def names(comparison):
    return [module["name"] for module in comparison["modules"]]


def test_a_folder_is_searched_for_every_kind_of_module(pipediff):
    pipediff.write("corpus/a.ll", b"\xef\xbb\xbf" + functions("f").replace("\n", "\r\n").encode())
    pipediff.write("corpus/inner/b é.c", "int f(void) { return 1; }")
    pipediff.write("corpus/inner/c.cpp", "namespace n { int f() { return 1; } }")
    pipediff.write("corpus/notes.txt", "no module")
    pipediff.write("corpus/.hidden/d.ll", "no module")
    (pipediff.folder / "corpus/inner/loop").symlink_to("..")
    comparison = pipediff.ab("corpus", "corpus/a.ll", *PROBES)
    assert (names(comparison), comparison["verdict"]) == (["a.ll", "inner/b é.c", "inner/c.cpp"], "same")
    assert names(pipediff.ab("corpus", *PROBES, "--module", "inner/c.cpp")) == ["inner/c.cpp"]


def test_modules_of_one_name_stay_apart(pipediff):
    for folder in ("one", "two"):
        pipediff.write(f"{folder}/a.ll", functions(folder))
    assert names(pipediff.ab("one/a.ll", "two/a.ll", *PROBES)) == ["one/a.ll", "two/a.ll"]


def test_the_largest_module_goes_first(pipediff, plugin):
    for name, size in (("a", 1), ("b", 100), ("c", 10)):
        pipediff.write(f"corpus/{name}.ll", functions(*(f"{name}{number}" for number in range(size))))
    pipediff.ab("corpus", "-b", "none", "-c", f"record<log> {plugin}", "-j", 1)
    assert [name for name in Path("log").read_text().split() if name[1:] == "0"] == ["b0", "c0", "a0"]


def test_a_variant_runs_once_however_many_comparisons_use_it(pipediff, plugin):
    pipediff.write("a.ll", functions("f"))
    pipediff("run", pipediff.write("suite.toml", f"""
        inputs = "a.ll"
        baseline = 'record<log> {plugin}'
        comparison = [{{ candidate = "dce" }}, {{ candidate = "adce" }}]"""), "--runs", 1, "--no-cache")
    assert Path("log").read_text() == "f\n"


def test_a_manifest_gives_names_languages_and_flags(pipediff):
    pipediff.write("project/include/name.h", "#define NAME from_header")
    pipediff.write("project/code.inc", '#include "name.h"\nint NAME(int x) { return x * FACTOR; }')
    pipediff.write("project/more/a.ll", functions("f"))
    manifest = pipediff.write("project/corpus.toml", """
        include = ["more", "corpus.toml"]
        [[module]]
        name = "mine"
        source = "code.inc"
        language = "c"
        flags = ["-Iinclude", "-DFACTOR=2"]""")
    for corpus in (manifest, "project"):
        modules = by_name(pipediff.ab(corpus, "-b", "none", "-c", "O2")["modules"])
        assert sorted(modules) == ["a.ll", "mine"]
        assert modules["mine"]["functions"][0]["name"] == "from_header"


def test_a_missing_source_names_its_package(pipediff):
    pipediff.write("corpus.toml", '[[module]]\nsource = "absent.c"\npackage = "libabsent-dev"')
    failure = pipediff.module("corpus.toml", *PROBES, status=2)["failure"]
    assert "install the package libabsent-dev" in failure["message"]


def test_the_projects_own_corpus_builds_from_debians_packages(pipediff):
    modules = tomllib.loads((ROOT / "corpus/debian.toml").read_text())["module"]
    assert {module["package"] for module in modules} >= {"libstb-dev", "libxxhash-dev", "duktape-dev", "googletest"}
    for module in modules:
        sources = module["source"] if isinstance(module["source"], list) else [module["source"]]
        assert all(Path(source).exists() for source in sources)
    comparison = pipediff.ab(ROOT / "corpus", *PROBES, "--module", "stb_perlin", "--module", "late-licm-hoists.ll")
    assert [module["functions_compared"] > 0 for module in comparison["modules"]] == [True, True]


@pytest.mark.parametrize("encode", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")],
                         ids=["plain", "BOM and CRLF"])
def test_a_suite_takes_its_paths_from_its_own_folder(pipediff, encode):
    pipediff.write("ma suite/données d'essai/a.ll", functions("f"))
    shutil.copy(PLUGIN_FILE, "ma suite/mes passes.so")
    combined, burnt = pipediff.report("run", pipediff.write("ma suite/suite.toml", encode(SUITE)))["comparisons"]
    assert (combined["name"], combined["verdict"], burnt["verdict"]) == ("combiné", "changed", "same")
    assert "time" not in combined


def test_a_comparison_overrides_the_suite_and_the_command_line_overrides_both(pipediff):
    suite = pipediff.write("suite.toml", f"""
        inputs = ["{case('probe-branch-merge')}"]
        measure = "none"
        budget = {{ ir = "5%" }}
        [[comparison]]
        name = "strict"
        candidate = "+probes"
        [[comparison]]
        name = "lax"
        candidate = "+probes"
        budget = {{ ir = "50%" }}""")
    assert [each["verdict"] for each in pipediff.report("run", suite, status=1)["comparisons"]] == [
        "regressed", "changed"]
    pipediff("run", suite, "--budget", "ir=none", status=0)


@pytest.mark.parametrize("text, words", [
    ('inputs = "a.ll"\n[[comparison]]\ncandidat = "O2"', ["suite.toml:3", "'candidate'"]),
    ('inputs = "a.ll"\nrun = 3\n[[comparison]]\ncandidate = "O2"', ["suite.toml:2", "'runs'"]),
    ('inputs = "a.ll"\nruns = 1.5\n[[comparison]]\ncandidate = "O2"', ["suite.toml:2", "whole number"]),
    ('inputs = "a.ll"\n[[comparison]]\ncandidate = "+probs"', ["suite.toml:3", "'probes'"]),
    ('inputs = "a.ll"\n[[comparison]]\ncandidate = ["O2"]', ["one string"]),
    ('inputs = "a.ll"\n[[comparison]]\nname = "x"', ["needs a 'candidate'"]),
    ('inputs = "a.ll"\n[comparison]\ncandidate = "O2"', ["[[comparison]]"]),
    ('inputs = "a.ll"' + '\n[[comparison]]\ncandidate = "O2"' * 2, ["its own 'name'"]),
    ('[[comparison]]\ncandidate = "O2"', ["no 'inputs'"]),
    ('inputs = "a.ll', ["suite.toml:1", "not valid TOML"]),
    ('[[module]]\nsource = "a.ll"', ["pipediff ab"]),
], ids=lambda value: value[-1] if isinstance(value, list) else "")
def test_a_bad_suite(pipediff, text, words):
    pipediff.write("a.ll", functions("f"))
    message = pipediff.error("run", pipediff.write("suite.toml", text))
    assert all(word in message for word in words), message


@pytest.mark.parametrize("text, words", [
    ('[[module]]\nsource = "a.c"\nflag = "-g"', ["corpus.toml:3", "'flags'"]),
    ('[[module]]\nsource = "a.c"\nlanguage = "C++"', ["'c++'"]),
    ('[[module]]\nsource = "a.c"\nname = ""', ["corpus.toml:3", "is empty"]),
    ('[[module]]\nname = "a"', ["needs a 'source'"]),
    ('[[comparison]]\ncandidate = "O2"', ["pipediff run"]),
    ("", ["the corpus is empty"]),
], ids=lambda value: value[-1] if isinstance(value, list) else "")
def test_a_bad_manifest(pipediff, text, words):
    message = pipediff.error("ab", pipediff.write("corpus.toml", text), *PROBES)
    assert all(word in message for word in words), message
