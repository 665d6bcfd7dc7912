import os
import shutil
import sys
import uuid

import pytest
from sqlalchemy import create_engine, make_url, text

from crowdclean.storage import Store
from crowdclean.storage.engine import resolve_url
from tests.support.prolific import READINGS, TOKEN, StandIn
from tests.support.servers import serve_in_thread
from tests.support.studies import Clock


def pytest_addoption(parser):
    parser.addoption(
        "--no-skips",
        action="store_true",
        help="Fail a test that lacks PostgreSQL, a browser or nginx.",
    )


def pytest_collection_modifyitems(items):
    """Start the tests that take minutes first, so that other processes have work meanwhile."""
    items.sort(key=lambda item: item.get_closest_marker("long") is None)


@pytest.fixture(scope="session")
def require(pytestconfig):
    def require(found, what):
        if not found:
            (pytest.fail if pytestconfig.getoption("--no-skips") else pytest.skip)(f"needs {what}")
        return found

    return require


@pytest.fixture(autouse=True)
def isolate(tmp_path, monkeypatch):
    """No test reads the user's data or database, or can reach a real platform."""
    for name in ("CROWDCLEAN_DB", "CROWDCLEAN_DATA", "PROLIFIC_TOKEN", "PROLIFIC_URL"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("CROWDCLEAN_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def plain_install(monkeypatch):
    """As after `pip install .` with no extra, so that `init` proposes nothing to download."""
    monkeypatch.setitem(sys.modules, "onnxruntime", None)


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, tmp_path, require):
    """The URL of an empty database, of each kind in turn."""
    if request.param == "sqlite":
        yield f"sqlite:///{tmp_path / 'test.db'}"
        return
    url = resolve_url(
        require(os.environ.get("CROWDCLEAN_TEST_POSTGRES"), "CROWDCLEAN_TEST_POSTGRES")
    )
    engine = create_engine(url, isolation_level="AUTOCOMMIT")
    name = f"test_{uuid.uuid4().hex}"
    with engine.connect() as connection:
        connection.execute(text(f"CREATE DATABASE {name}"))
        yield make_url(url).set(database=name).render_as_string(hide_password=False)
        connection.execute(text(f"DROP DATABASE {name} WITH (FORCE)"))
    engine.dispose()


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def store(database, clock):
    with Store(database, clock=clock) as store:
        yield store


@pytest.fixture
def sqlite_store(tmp_path, clock):
    with Store(tmp_path / "test.db", clock=clock) as store:
        yield store


@pytest.fixture(scope="module")
def browser(require):
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=20_000)  # The default is too short for a busy machine.
    path = require(
        shutil.which("chromium") or shutil.which("chromium-browser"), "chromium on the PATH"
    )
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def platform(monkeypatch):
    """A stand-in for Prolific on loopback. Waits between tries are recorded and take no time."""
    stand_in = StandIn()
    monkeypatch.setattr("crowdclean.recruitment.prolific.sleep", stand_in.waits.append)
    with serve_in_thread(stand_in.app) as url:
        monkeypatch.setenv("PROLIFIC_URL", url)
        monkeypatch.setenv("PROLIFIC_TOKEN", TOKEN)
        yield stand_in


@pytest.fixture(params=READINGS)
def any_platform(request, platform):
    """The stand-in for Prolific, under each reading of its documents in turn."""
    platform.reading = READINGS[request.param]
    return platform
