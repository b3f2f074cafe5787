"""From the Debian package and from a clone, a user who is not root runs the shipped suite outside the checkout."""
import json
import os
import pwd
import re
import shutil
import tempfile
import tomllib
from pathlib import Path

import pytest

import reuse_object
from support import BUILD, PROGRAM, ROOT, case, read_report, run

# One of each kind: our own IR, a source of Debian's, a program.
QUICK_MODULES = {"corpus.toml": ["probe-switch-table.ll", "late-licm-hoists.ll", "stb_rect_pack"],
                 "programs.toml": ["threaded"]}


class Stranger:
    """A user with an empty home and a plain environment: `nobody` if the tests run as root."""

    def __init__(self, folder):
        self.folder = folder
        self.home = folder / "höme folder"
        self.home.mkdir()
        self.environment = {"HOME": str(self.home), "PATH": "/usr/bin:/bin", "LANG": "C.UTF-8"}
        nobody = pwd.getpwnam("nobody")
        self.identity = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []} if os.geteuid() == 0 else {}
        self.own(folder)

    def own(self, path):
        if self.identity:
            run("chown", "-hR", "{user}:{group}".format(**self.identity), path)

    def __call__(self, *command, status=0):
        return run(*command, status=status, cwd=self.home, env=self.environment, **self.identity)

    def reuse_objects(self, build):
        """From now on CMake's builds take their objects from that one, and only configure and link for themselves."""
        objects = Path(tempfile.mkdtemp(dir=self.folder))
        for name in run("ninja", "-C", build, "-t", "targets", "all").stdout.splitlines():
            made = build / name.rpartition(":")[0]
            if made.suffix == ".o" and made.exists() and "-tests.dir" not in name:
                shutil.copyfile(made, objects / reuse_object.portable_name(made))
        launcher = shutil.copy(reuse_object.__file__, objects)
        self.own(objects)
        self.environment.update(OBJECTS=str(objects), CMAKE_CXX_COMPILER_LAUNCHER=f"/usr/bin/python3;{launcher}")

    def quick_suite(self, corpus):
        """The suite in that folder, with its baselines, on a few modules and with no budget for their tiny times."""
        suite = tomllib.loads((corpus / "suite.toml").read_text())
        lines = [f"baselines = {json.dumps(str(corpus / suite['baselines']), ensure_ascii=False)}", "runs = 2",
                 'budget = { time = "none" }']
        for comparison in suite["comparison"]:
            comparison.pop("budget", None)
            comparison.update(module=QUICK_MODULES[comparison["inputs"]], inputs=str(corpus / comparison["inputs"]))
            lines += ["[[comparison]]", *(f"{key} = {json.dumps(value, ensure_ascii=False)}"
                                          for key, value in comparison.items())]
        (self.home / "quick.toml").write_text("\n".join(lines))
        return self.home / "quick.toml"


@pytest.fixture
def stranger():
    # pytest's own folders are closed to other users.
    with tempfile.TemporaryDirectory() as folder:
        yield Stranger(Path(folder))


def snapshot(folder):
    return {path: path.lstat().st_ctime_ns for path in [folder, *folder.rglob("*")]}


def assert_matches_baselines(report):
    comparisons = read_report(report)["comparisons"]
    assert len(comparisons) == (ROOT / "corpus/suite.toml").read_text().count("[[comparison]]")
    for comparison in comparisons:
        check = comparison["stored_baseline"]
        assert not check["news"] and not check["notes"] and not check.get("unchecked"), check
        assert comparison["verdict"] == "changed"


def worker_folder_for_19():
    """Where the program under test has built it."""
    run(PROGRAM, "pipeline", "O1 llvm=19")
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return next(stamp.parent for stamp in cache.glob("pipediff/workers/*/stamp")
                if f"={ROOT}/harness/worker\n" in (stamp.parent / "CMakeCache.txt").read_text()
                and (stamp.parent / "llvm.txt").read_text().startswith("19\n"))


def assert_builds_a_worker_for_19(stranger, prefix):
    module = prefix / "share/pipediff/corpus/topics/probe-switch-table.ll"
    stranger.reuse_objects(worker_folder_for_19())
    emitted = stranger(prefix / "bin/pipediff", "emit", "O2 llvm=19", module)
    assert "building the worker" in emitted.stderr
    assert emitted.stdout == run("opt-19", "-passes=default<O2>", "-S", module).stdout


def test_the_debian_package(stranger):
    run("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", stranger.folder, "-D",
        "CPACK_DEBIAN_COMPRESSION_TYPE=none")
    (package,) = stranger.folder.glob("pipediff_*.deb")
    needs = {field: set(re.findall(r"(?:^|, )([^ ,\n]+)", run("dpkg-deb", "-f", package, field).stdout))
             for field in ("Depends", "Recommends")}
    assert {"libgit2-1.5", "clang-22", "lld-22", "llvm-22", "libstdc++6"} <= needs["Depends"]
    for manifest in (ROOT / "corpus").glob("*.toml"):
        assert set(re.findall(r'^package = "(.*)"', manifest.read_text(), re.MULTILINE)) <= needs["Recommends"]

    # It is left writable, so that an attempt to write there shows.
    stranger("dpkg-deb", "-x", package, stranger.folder / "root")
    prefix = stranger.folder / "root/usr"
    untouched = snapshot(prefix)
    for path in untouched:
        assert path.resolve(strict=True).is_relative_to(prefix)
    for part in ("model", "worker"):
        run("diff", "-r", "-x", ".*", ROOT / "harness" / part, prefix / "share/pipediff/harness" / part)
    stranger.environment["PATH"] += f":{prefix}/bin"

    suite = stranger.quick_suite(prefix / "share/pipediff/corpus")
    stranger(prefix / "bin/pipediff-nightly", "--suite", suite, "--commit", "first")
    assert_matches_baselines(stranger.home / "reports/nightly/latest/report.json")

    stranger(prefix / "bin/pipediff-cluster", "--workers=1", "--shards=2", "run", suite, "--json", "merged.json")
    assert_matches_baselines(stranger.home / "merged.json")
    assert_builds_a_worker_for_19(stranger, prefix)
    assert snapshot(prefix) == untouched

    # An upgrade brings files with the dates of its own build, which may be older than the worker's.
    (compiled,) = stranger.home.glob(".cache/pipediff/workers/*/CMakeFiles/pipediff-worker.dir/main.cpp.o")
    first_compiled = compiled.stat().st_mtime_ns
    os.utime(prefix / "share/pipediff/harness/worker/main.cpp", (1, 1))
    stranger(prefix / "bin/pipediff", "pipeline", "O2 llvm=19")
    assert compiled.stat().st_mtime_ns > first_compiled


def test_a_clone(stranger):
    # The files as they are now, committed or not, since those are what the reused objects were made of.
    origin = stranger.folder / "origin"
    for name in run("git", "-C", ROOT, "ls-files", "-zco", "--exclude-standard").stdout.split("\0"):
        if (ROOT / name).is_file():
            (origin / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, origin / name)
    stranger.own(origin)
    for command in (["init"], ["add", "."], ["-c", "user.name=a", "-c", "user.email=a", "commit", "-m", "All"]):
        stranger("git", "-C", origin, *command)

    clone = stranger.folder / "the clöne"
    stranger("git", "clone", origin.as_uri(), clone)
    stranger.reuse_objects(BUILD)
    stranger(clone / "scripts/build")
    stranger(clone / "build/bin/pipediff", "run", stranger.quick_suite(clone / "corpus"), "--json", "report.json")
    assert_matches_baselines(stranger.home / "report.json")
    assert_builds_a_worker_for_19(stranger, clone / "build")
    assert stranger("git", "-C", clone, "status", "--porcelain").stdout == ""


def test_an_installation_can_be_moved_and_linked_to(pipediff):
    run("cmake", "--install", BUILD, "--prefix", "first")
    prefix = Path("first").rename("sécond place").resolve()
    Path("link").symlink_to(prefix / "bin/pipediff")
    assert "CHANGED" in run("./link", "ab", case("probe-switch-table"), "-c", "+probes", "--measure=none").stdout
    assert "LLVM Exceptions" in (prefix / "share/doc/pipediff/LICENSE").read_text()
    assert "pipediff ab" in run("mandoc", "-Thtml", prefix / "share/man/man1/pipediff.1.gz").stdout
