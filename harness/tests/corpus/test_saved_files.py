"""Files as people save them, and files past the limits."""
import gzip
import json
import os
from pathlib import Path

import pytest

from corpus_support import defined, function, listed
from support import PROBES, functions

COMPARISON = '[[comparison]]\ncandidate = "+probes"\nmeasure = "none"\n'


def windows(text):
    return text.replace("\n", "\r\n").encode("utf-8-sig")


def test_upper_case_extensions_byte_order_marks_and_crlf(pipediff):
    pipediff.write("données 1/A.LL", windows(functions("a")))
    pipediff.write("données 1/B.CPP", windows(function("b")))
    pipediff.write("données 1/c é.c", windows("#define NAME \\\n c\n" + function("NAME")))
    pipediff.write("MON CORPUS.TOML", windows('# Été\ninclude = [\n"données 1",\n]\n'))
    assert defined(pipediff, "MON CORPUS.TOML") == {"A.LL": ["a"], "B.CPP": ["_Z1bi"], "c é.c": ["c"]}


def test_utf16_is_refused_by_name(pipediff):
    module = pipediff.module(pipediff.write("a.ll", functions("f").encode("utf-16")), *PROBES, status=2)
    assert "UTF-16" in module["failure"]["message"]
    assert "UTF-8" in pipediff.error("run", pipediff.write("suite.toml", COMPARISON.encode("utf-16")))


def test_dots_after_a_linked_folder_lead_where_the_system_says(pipediff):
    pipediff.write("real/src/a.c", '#include "name.h"\n' + function("NAME"))
    pipediff.write("real/build/name.h", "#define NAME right\n")
    pipediff.write("build/name.h", "#define NAME wrong\n")
    pipediff.write("src/a.c", function("wrong"))
    pipediff.write("real/corpus/corpus.toml",
                   'module = [{ source = "../src/a.c", directory = "../build", flags = "-I." }]')
    Path("link").symlink_to("real/corpus")
    assert defined(pipediff, "link") == {"a.c": ["right"]}

    Path("real/out").symlink_to("../build")
    pipediff.write("real/corpus.toml",
                   'module = [{ source = "src/a.c", directory = "out", flags = "-I../real/build" }]')
    assert defined(pipediff, "real") == {"a.c": ["right"]}


def test_a_linked_suite_or_manifest_takes_its_paths_from_the_real_file(pipediff):
    pipediff.write("real/a.ll", functions("f"))
    pipediff.write("real/modules.toml", 'include = ["a.ll"]')
    pipediff.write("real/suite.toml", 'inputs = "modules.toml"\n' + COMPARISON)
    for name in ("modules.toml", "suite.toml"):
        Path(name).symlink_to(f"real/{name}")
    assert listed(pipediff, "modules.toml") == ["a.ll"]
    assert pipediff.report("run", "suite.toml")["comparisons"][0]["verdict"] == "same"


def test_a_linked_module_counts_once_and_a_dangling_link_is_no_silent_loss(pipediff):
    pipediff.write("corpus/a.ll", functions("f"))
    Path("corpus/b.ll").symlink_to("a.ll")
    Path("corpus/c.ll").symlink_to("nowhere.ll")
    modules = pipediff.ab("corpus", *PROBES, status=2)["modules"]
    assert [(module["name"], module["status"]) for module in modules] == [("a.ll", "same"), ("c.ll", "unreadable")]


def test_a_header_with_quotes_in_its_path_is_watched_for_changes(pipediff):
    pipediff.write("corpus.toml", """module = [{ source = "a.c", flags = ['-Ithe "new" \\\\ ones'] }]""")
    pipediff.write("a.c", "#include <name.h>\n" + function("NAME"))
    for name in ("first", "second"):
        pipediff.write('the "new" \\\\ ones/name.h', f"#define NAME {name}\n")
        assert defined(pipediff, "corpus.toml") == {"a.c": [name]}


def test_names_stay_unique_whatever_the_files_are_called(pipediff):
    for name in ("a.ll", "a.ll (2)"):
        pipediff.write(name, functions("f"))
    pipediff.write("corpus.toml", 'module = [{ source = "a.ll" }, { source = "a.ll" }, { source = "a.ll (2)" }]')
    assert len(set(listed(pipediff, "corpus.toml"))) == 3


def test_a_suite_gives_the_same_ir_by_its_absolute_path(pipediff):
    pipediff.write("a.c", function("f"))
    suite = pipediff.write("suite.toml", 'inputs = "a.c"\n' + COMPARISON)
    digests = {pipediff.report("run", path)["comparisons"][0]["modules"][0]["input_digest"]
               for path in (suite, "suite.toml")}
    assert len(digests) == 1


def test_a_missing_directory_is_named(pipediff):
    pipediff.write("a.c", function("f"))
    pipediff.write("corpus.toml", 'module = [{ source = "a.c", directory = "gone" }]')
    assert "gone" in pipediff.module("corpus.toml", *PROBES, status=2)["failure"]["message"]


@pytest.mark.parametrize("text, words", [
    ("\n" + "a." * 200_000 + "a = 1", "suite.toml:2: a key may have at most 16 parts"),
    ("[" + '"a".' * 200_000 + "a]", "at most 16 parts"),
    ("x = '''a'''''\ny = \"\\\"\"\n" + "a." * 200_000 + "a = 1", "suite.toml:3: a key may have"),
    ("x = " + "[" * 200_000, "nested value depth"),
    ("x = " + "{a=" * 200_000, "nested value depth"),
    ('inputs = "a.ll"\n' + "".join(f'{COMPARISON}name = "{n}"\n' for n in range(1001)), "at most 1000 comparisons"),
    (f'[[comparison]]\ncandidate = "{"function(" * 101}"', "suite.toml:2: a pipeline may nest at most 100"),
    (f'[[comparison]]\ncandidate = "O2{" probes" * 200_000}"', "suite.toml:2: a variant may have at most"),
], ids=["key", "header", "after strings", "arrays", "tables", "comparisons", "pipeline", "variant"])
def test_a_suite_past_a_limit(pipediff, text, words):
    assert words in pipediff.error("run", pipediff.write("suite.toml", text))


@pytest.mark.parametrize("line", ["[=", "[ ]", "[[", "a = [}", "a = {b = ]", "clé = 1", "a = “b”", "a\u00a0= 1"])
def test_a_slip_in_toml_gets_its_line(pipediff, line):
    assert "suite.toml:2: this is not valid TOML" in pipediff.error("run", pipediff.write("suite.toml", "\n" + line))


@pytest.mark.parametrize("letter", "éßж中")
def test_a_long_string_may_go_on_with_any_letter(pipediff, letter):
    pipediff.write("a.ll", functions("f"))
    pipediff.write("corpus.toml", f'[[module]]\nsource = "a.ll"\nname = """a\\\n  {letter}b"""\n')
    assert listed(pipediff, "corpus.toml") == [f"a{letter}b"]


def test_dots_in_strings_and_comments_are_no_parts_of_a_key(pipediff):
    dots = "a." * 40
    pipediff.write(f"{dots}ll", functions("f"))
    pipediff.write("corpus.toml", f"# it's {dots}\n[[module]]\nsource = '{dots}ll'\nname = \"\"\"\\\"{dots}\"\"\"\"\n")
    assert listed(pipediff, "corpus.toml") == [f'"{dots}"']


@pytest.mark.parametrize("name, command, mib", [
    ("suite.toml", ["run"], 128), ("corpus.toml", ["corpus", "list"], 128),
    ("compile_commands.json", ["corpus", "add", "corpus"], 1024), ("a.ll", ["diff", "a.ll"], 2048)])
def test_a_file_past_its_limit(pipediff, name, command, mib):
    os.truncate(pipediff.write(name, ""), (mib << 20) + 1)
    assert f"limit of {mib} MiB" in pipediff.error(*command, name)


def test_manifests_that_include_each_other_too_deep(pipediff):
    for number in range(102):
        pipediff.write(f"{number}.toml", f'include = "{number + 1}.toml"')
    assert "at most 100 deep" in pipediff.error("corpus", "list", "0.toml")


def test_a_module_that_nests_without_end_fails_alone(pipediff):
    pipediff.write("corpus/deep.ll", "@x = external global " + "{" * 2_000_000)
    pipediff.write("corpus/good.ll", functions("f"))
    modules = pipediff.ab("corpus", *PROBES, status=2)["modules"]
    assert [module["status"] for module in modules] == ["unreadable", "same"]


@pytest.mark.parametrize("file, content, words", [
    ("commits.json", b'{"other": ' + b"[" * 500_000 + b"]" * 500_000 + b"}", "100 deep"),
    ("experiments/aa/" + "a" * 38 + "/stats.msgpack.gz", gzip.compress(b"\x91" * 500_000), "100 deep"),
    ("experiments/aa/" + "a" * 38 + "/stats.msgpack.gz", None, "limit of 256 MiB"),
], ids=["JSON", "MessagePack", "gzip"])
def test_a_tracker_folder_past_a_limit(pipediff, file, content, words):
    pipediff.ab(pipediff.write("a.ll", functions("f")), *PROBES)
    pipediff.write("site/data/commits.json", json.dumps(
        {"origin/main": [{"hash": "a" * 40, "commit_date": "2001-01-01T00:00:00+00:00"}]}))
    pipediff.write(f"site/data/{file}", content or gzip.compress(bytes(257 << 20), 1))
    assert words in pipediff.error("export", "tracker", ".report.json", "-o", "site")
