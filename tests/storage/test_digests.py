import pytest

from textlapse.storage import digests
from textlapse.storage.digests import content_digest


@pytest.fixture
def video(tmp_path):
    path = tmp_path / "film.mp4"
    path.write_bytes(b"film" * 250_000)
    return path


def test_a_digest_is_remembered_unless_the_note_is_damaged(video, feature_cache, monkeypatch):
    monkeypatch.setattr(digests, "_TICK_NS", -1)
    digest = content_digest(video)
    (note,) = (feature_cache / "digests").iterdir()
    for damaged in (b"", b"\xff\xfe", b"0" * 32 + note.read_bytes()[32:]):
        note.write_bytes(damaged)
        assert content_digest(video) == digest
    monkeypatch.setattr(digests, "digest_of_file", None)
    assert content_digest(video) == digest


def test_the_digest_of_a_file_just_written_is_not_remembered(video, feature_cache, monkeypatch):
    monkeypatch.setattr(digests, "_TICK_NS", 10**12)
    content_digest(video)
    assert not list(feature_cache.iterdir())
