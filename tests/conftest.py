import pytest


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
