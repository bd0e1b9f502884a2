import numpy as np
import pytest
from PIL import Image

from features import frames
from features.extractors import embeddings as extraction
from features.video import Video
from textlapse import demo
from textlapse.errors import InputError
from textlapse.extract import cache, embeddings
from textlapse.video import probe


@pytest.mark.model
def test_stored_frames_give_the_very_file_that_the_command_caches(tmp_path):
    path = tmp_path / "cat.mp4"
    demo.write_sample(path, photos=["cat"], seconds_each=4, size=(160, 90), fps=6)
    video = Video("cat", "own", "video", path, cache.content_digest(path))
    frames.write_frames(video, tmp_path / "frames.parquet")
    extraction.extract(video, frames.read_frames(tmp_path / "frames.parquet"), "cpu", tmp_path / "ours")

    embeddings.embed_video(probe(path), "cpu")
    ours = tmp_path / "ours" / video.entry(embeddings.EXTRACTOR)
    assert ours.read_bytes() == cache.entry_path(path, embeddings.EXTRACTOR).read_bytes()


def test_a_photograph_is_one_upright_frame(tmp_path):
    picture = Image.fromarray(np.repeat([[255, 0]], 20, axis=1).repeat(20, axis=0).astype(np.uint8))
    turned = Image.Exif()
    turned[0x0112] = 6
    picture.save(tmp_path / "a.jpg", exif=turned)
    frames.write_frames(Video("a", "coco", "photo", tmp_path / "a.jpg"), tmp_path / "a.parquet")
    [(time_s, rgb)] = frames.read_frames(tmp_path / "a.parquet")
    assert (time_s, rgb.shape) == (0, (224, 224, 3))
    assert rgb[:90].min() > 200
    assert rgb[-90:].max() < 50


@pytest.mark.parametrize("medium", ["photo", "video"])
def test_a_damaged_file_leaves_no_frames(tmp_path, medium):
    (tmp_path / "bad").write_text("not a picture")
    with pytest.raises(InputError, match="bad"):
        frames.write_frames(Video("bad", "own", medium, tmp_path / "bad"), tmp_path / "out" / "bad.parquet")
    assert not list(tmp_path.glob("out/*"))
