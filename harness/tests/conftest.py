"""Fixtures for the end-to-end tests. Each test runs in its own folder, with its own cache of results."""
import os

import pytest

pytest.register_assert_rewrite("support")

from support import CASES, PLUGIN, SAMPLE, Pipediff, front_end  # noqa: E402

collect_ignore = ["cases"]


@pytest.fixture
def pipediff(tmp_path, monkeypatch):
    """The program under test; see support.Pipediff. Workers for other LLVMs stay in the user's cache."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PIPEDIFF_CACHE", str(tmp_path / ".cache"))
    for name in ("PIPEDIFF_CACHE_MIB", "PIPEDIFF_COUNTER", "NO_COLOR", "CLICOLOR_FORCE"):
        monkeypatch.delenv(name, raising=False)
    if counter := os.environ.get("PIPEDIFF_TEST_COUNTER"):
        monkeypatch.setenv("PIPEDIFF_COUNTER", counter)
    return Pipediff(tmp_path)


@pytest.fixture
def cases():
    """The folder of the cases with known answers."""
    return CASES


@pytest.fixture
def plugin():
    """The modifier that loads plugin/test_passes.cpp."""
    return PLUGIN


@pytest.fixture(scope="session")
def real_c(tmp_path_factory):
    """The unoptimised IR of a small C library."""
    return front_end("/usr/include/stb/stb_rect_pack.h", tmp_path_factory.mktemp("c") / "rect_pack.ll", "-x", "c",
                     "-DSTB_RECT_PACK_IMPLEMENTATION")


@pytest.fixture(scope="session")
def real_cpp(tmp_path_factory):
    """The unoptimised IR of corpus/sample.cpp."""
    return front_end(SAMPLE, tmp_path_factory.mktemp("cpp") / "sample.ll")
