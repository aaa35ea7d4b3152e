import logging
import os
import tempfile
from pathlib import Path

import matplotlib
import pytest
from hypothesis import settings

import mdalib as mda
from mdalib import storage

matplotlib.use("Agg")
settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("quick")


def pytest_configure(config):
    # Tests never download: without MDALIB_DATA they read what earlier runs have fetched.
    os.environ.setdefault("MDALIB_DATA", str(storage.cache_folder() / "downloads"))
    if not hasattr(config, "workerinput"):
        cache = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        os.environ["MDALIB_CACHE"] = cache.name
        config.add_cleanup(cache.cleanup)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("MDALIB_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"CI allows no skip: {report.longrepr}"
    return report


@pytest.fixture(autouse=True)
def _logging_as_in_a_library():
    """The command line sends messages to the standard error of its own test."""
    yield
    log = logging.getLogger("mdalib")
    log.handlers, log.propagate = [], True
    log.setLevel(logging.NOTSET)


@pytest.fixture(scope="session")
def public():
    """The path of a public table, or a skip where it is absent."""

    def path(*names):
        paths = [Path(os.environ["MDALIB_DATA"], name) for name in names]
        for missing in (path for path in paths if not path.exists()):
            pytest.skip(f"{missing.name} is not in MDALIB_DATA")
        return paths[0]

    return path


@pytest.fixture(scope="session")
def hmdad(public):
    public("hmdad/HMDAD.txt", "hmdad/symptom-similarity-sparse.txt", "mesh", "hsdn", "disgenet", "string")
    return mda.load("hmdad")


@pytest.fixture(scope="session")
def combined(public):
    public("hmdad", "disbiome", "bugsigdb", "peryton", "mesh", "hsdn")
    return mda.load("combined")


@pytest.fixture(scope="session")
def cohorts(combined, public):
    public("cmd", "microbiomehd", "healthy")
    return mda.cohorts()


@pytest.fixture(scope="session")
def simulated():
    return mda.load("simulated")


@pytest.fixture(scope="session")
def small():
    return mda.simulate(12, 40, 90, seed=1)


@pytest.fixture
def no_data(monkeypatch, tmp_path):
    from mdalib.names import diseases, mesh

    monkeypatch.setenv("MDALIB_DATA", str(tmp_path))
    mesh.descriptors.cache_clear()
    diseases._headings.cache_clear()
