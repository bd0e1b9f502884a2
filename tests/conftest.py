import logging
import os
import subprocess
import sys

import pytest


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    seen = set()
    for item in items:
        if item.get_closest_marker("sweep"):
            if item.function in seen:
                item.add_marker("further_case")
            seen.add(item.function)


@pytest.fixture(autouse=True, scope="session")
def _shared_feature_cache(tmp_path_factory):
    """Keeps fixtures that outlive one test out of the user's cache too."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TEXTLAPSE_CACHE", str(tmp_path_factory.mktemp("features")))
        yield


@pytest.fixture(autouse=True)
def feature_cache(tmp_path_factory, monkeypatch):
    """An empty feature cache for each test. Converted models stay in their usual place."""
    folder = tmp_path_factory.mktemp("features")
    monkeypatch.setenv("TEXTLAPSE_CACHE", str(folder))
    return folder


@pytest.fixture(autouse=True)
def _default_logging():
    """The command sets up the logger for its whole process, which the tests share."""
    yield
    log = logging.getLogger("textlapse")
    log.handlers = []
    log.setLevel(logging.NOTSET)


@pytest.fixture
def python():
    """Runs code in a fresh interpreter, with extra environment variables (None removes one)."""

    def run(code, *arguments, **variables):
        environment = {
            name: str(value) for name, value in (os.environ | variables).items() if value is not None
        }
        command = [sys.executable, "-c", code, *arguments]
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=300)
        assert done.returncode == 0, done.stderr
        return done

    return run
