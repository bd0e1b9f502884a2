import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from textlapse.errors import InputError
from textlapse.extract.cache import Extractor, Features, cached, entry_path, read
from textlapse.storage import digests

SIZES = Extractor("sizes", 1, {"unit": "byte", "shape": (2, 3)})


@pytest.fixture
def video(tmp_path):
    path = tmp_path / "film.mp4"
    path.write_bytes(np.random.default_rng(0).bytes(1_000_000))
    return path


class Counter:
    calls = 0

    def __call__(self):
        self.calls += 1
        return Features(
            {"time_s": np.arange(3.0), "vector": np.eye(3, dtype=np.float32)}, {"duration_s": 3.5}
        )


@pytest.fixture
def compute():
    return Counter()


@pytest.fixture
def settled(monkeypatch):
    """Files count as old enough for their digest to be remembered."""
    monkeypatch.setattr(digests, "_TICK_NS", -1)


def test_a_renamed_file_hits(video, compute, feature_cache):
    first = cached(video, SIZES, compute)
    again = cached(video.rename(video.with_name("other.mov")), SIZES, compute)
    assert compute.calls == 1
    assert again.facts == first.facts
    assert np.array_equal(again.columns["vector"], np.eye(3))
    assert len(list(feature_cache.glob("sizes/*.parquet"))) == 1


@pytest.mark.parametrize("change", [{"name": "other"}, {"version": 2}, {"settings": {"unit": "bit"}}])
def test_another_extractor_misses(video, compute, change):
    cached(video, SIZES, compute)
    cached(video, replace(SIZES, **change), compute)
    assert compute.calls == 2


def test_one_edited_byte_misses_though_size_and_date_are_kept(video, compute, settled):
    cached(video, SIZES, compute)
    before = video.stat()
    while video.stat().st_ctime_ns == before.st_ctime_ns:
        with video.open("r+b") as file:
            file.seek(654_321)
            file.write(b"!")
        os.utime(video, ns=(before.st_atime_ns, before.st_mtime_ns))
    cached(video, SIZES, compute)
    assert compute.calls == 2


def test_any_flipped_byte_or_cut_is_noticed_and_rebuilt(video, compute):
    cached(video, SIZES, compute)
    entry = entry_path(video, SIZES)
    whole = entry.read_bytes()
    for at in range(len(whole)):
        for damaged in (whole[:at], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :]):
            entry.unlink()
            entry.write_bytes(damaged)
            assert read(entry) is None
    cached(video, SIZES, compute)
    assert entry.read_bytes() == whole


def test_runs_share_a_cache(video, compute):
    with ThreadPoolExecutor(8) as pool:
        results = list(pool.map(lambda _: cached(video, SIZES, compute), range(32)))
    assert all(np.array_equal(result.columns["vector"], np.eye(3)) for result in results)
    entry = entry_path(video, SIZES)
    assert list(entry.parent.iterdir()) == [entry]


def test_a_root_holds_the_same_file_and_nothing_else(video, compute, settled, tmp_path):
    cached(video, SIZES, compute)
    cached(video, SIZES, compute, root=tmp_path / "root")
    (entry,) = (path for path in (tmp_path / "root").rglob("*") if path.is_file())
    assert entry.read_bytes() == entry_path(video, SIZES).read_bytes()


def test_an_unwritable_cache_is_a_notice_and_an_unwritable_root_an_error(video, compute, monkeypatch, caplog):
    monkeypatch.setenv("TEXTLAPSE_CACHE", str(video / "cache"))
    assert cached(video, SIZES, compute).facts["duration_s"] == 3.5
    (notice,) = caplog.messages
    assert "TEXTLAPSE_CACHE" in notice
    with pytest.raises(InputError, match="Cannot write to"):
        cached(video, SIZES, compute, root=video / "root")


def test_a_video_that_changes_meanwhile_leaves_no_entry(video, compute, feature_cache):
    def while_recording():
        video.write_bytes(b"something else")
        return compute()

    with pytest.raises(InputError, match="changed while"):
        cached(video, SIZES, while_recording)
    assert not list(feature_cache.rglob("*.parquet"))


def test_a_missing_video_is_one_line(tmp_path, compute):
    with pytest.raises(InputError, match=r"Cannot read .*gone\.mp4"):
        cached(tmp_path / "gone.mp4", SIZES, compute)


def test_reading_does_not_look_for_pandas(video, compute, python):
    cached(video, SIZES, compute)
    code = """
import pathlib, sys
sys.addaudithook(lambda event, details: event == "import" and print(details[0]))
from textlapse.extract.cache import read
assert read(pathlib.Path(sys.argv[1]))
"""
    imported = set(python(code, entry_path(video, SIZES)).stdout.split())
    assert "pyarrow" in imported
    assert not {"pandas", "pyarrow.dataset", "pyarrow.compute"} & imported
