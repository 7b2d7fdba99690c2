"""Fixtures and settings for every test."""

import os
import random
import tempfile
from contextlib import contextmanager

import pytest
import seeded_bytes
from hypothesis import settings

pytest.register_assert_rewrite(
    "tests.support.commands", "tests.support.pixel_checks", "tests.support.simulated_pair"
)

from dicetower.db import handheld_notices  # noqa: E402
from dicetower.db.database import data_folder, open_database  # noqa: E402
from tests.support import programs  # noqa: E402
from tests.support.commands import run  # noqa: E402, F401
from tests.support.simulated_pair import Laptop, WatchedPlayer  # noqa: E402

# A run must give the same answer on every machine, however slow or busy.
settings.register_profile("dicetower", derandomize=True, deadline=None, database=None)
settings.load_profile("dicetower")


def pytest_configure(config):
    """Seeds this process, and every Python that it starts."""
    streams = tempfile.TemporaryDirectory(prefix="dicetower-streams-")
    config.add_cleanup(streams.cleanup)
    os.environ[seeded_bytes.FOLDER_VARIABLE] = streams.name
    os.environ[seeded_bytes.SEED_VARIABLE] = "collection"
    path = [seeded_bytes.FOLDER, os.environ.get("PYTHONPATH")]
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, path))
    seeded_bytes.install()


@contextmanager
def seeded(seed):
    """Draws random bytes and numbers from this seed, and then goes back to the one before."""
    before, state = os.environ[seeded_bytes.SEED_VARIABLE], random.getstate()
    os.environ[seeded_bytes.SEED_VARIABLE] = seed
    random.seed(seed)
    try:
        yield
    finally:
        os.environ[seeded_bytes.SEED_VARIABLE] = before
        random.setstate(state)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    """Seeds a test and its fixtures from its id, so that it plays the same when run alone."""
    with seeded(ascii(item.nodeid)):
        return (yield)


@pytest.hookimpl(wrapper=True)
def pytest_fixture_setup(fixturedef, request):
    """Seeds a fixture that tests share from its own name, whichever of them asks first."""
    if fixturedef.scope == "function":
        return (yield)
    with seeded(ascii((request.node.nodeid, fixturedef.argname, request.param_index))):
        return (yield)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Marks as slow whatever needs a browser or MicroPython."""
    for item in items:
        if {"chromium", "micropython"} & set(item.fixturenames):
            item.add_marker(pytest.mark.slow)


def require(path, advice):
    """Skip for want of a program, except in CI, where a skip would pass for a success."""
    if path is not None:
        return path
    if programs.in_ci():
        pytest.fail(advice, pytrace=False)
    pytest.skip(advice)


@pytest.fixture(scope="session")
def micropython():
    """The path of MicroPython's unix port."""
    return require(programs.find_micropython(), programs.MICROPYTHON_ADVICE)


@pytest.fixture(scope="session")
def chromium():
    """The path of a Chromium that Playwright can drive."""
    return require(programs.find_chromium(), programs.CHROMIUM_ADVICE)


@pytest.fixture(autouse=True)
def _private_home(tmp_path_factory, monkeypatch):
    """Keep tests out of the developer's own campaigns."""
    monkeypatch.setenv("DICETOWER_HOME", str(tmp_path_factory.mktemp("home")))


@pytest.fixture
def player(tmp_path):
    """A new handheld."""
    return WatchedPlayer(tmp_path / "flash")


@pytest.fixture
def database(_private_home):
    """The database in the test's own data folder."""
    with open_database(data_folder()) as opened:
        yield opened


@pytest.fixture
def laptop(_private_home, player):
    """The firmware carries on after an error, so a test fails if it leaves one unread."""
    with open_database(data_folder()) as database:
        yield Laptop(database, player)
        assert player.stored().faults == []
        assert handheld_notices.open_notices(database) == []
