"""A video's sampled frames in Parquet, so that a new extractor needs no new decode.

Pictures are PNG, which is lossless: features made from them are the very ones that the command makes.
"""

import io
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from PIL import Image, ImageOps

from features.video import Video
from textlapse.core.arrays import Images
from textlapse.errors import InputError
from textlapse.extract import embeddings
from textlapse.extract.cache import Extractor
from textlapse.extract.clip import SIDE_PX
from textlapse.extract.embeddings import Sample
from textlapse.storage.files import atomic
from textlapse.video import probe

# Frames go stale with the sampling of the embeddings, but outlive a change of model.
EXTRACTOR = Extractor(
    "frames",
    embeddings.EXTRACTOR.version,
    {name: value for name, value in embeddings.EXTRACTOR.settings.items() if name != "model"},
)
_SCHEMA = pa.schema({"time_s": pa.float64(), "png": pa.binary()})
_GROUP_FRAMES = 64


def write_frames(video: Video, target: Path) -> int:
    """Decode `video` into `target`, and count the frames."""
    samples = _photo(video.path) if video.medium == "photo" else embeddings.sample(probe(video.path))
    count = 0
    target.parent.mkdir(parents=True, exist_ok=True)
    with (
        atomic(target) as partial,
        pq.ParquetWriter(partial, _SCHEMA, compression="none", use_dictionary=False) as writer,
    ):
        while group := list(islice(samples, _GROUP_FRAMES)):
            columns = [[time_s for time_s, _ in group], [_png(picture) for _, picture in group]]
            writer.write_table(pa.table(columns, schema=_SCHEMA))
            count += len(group)
    return count


def read_frames(path: Path) -> Iterator[Sample]:
    """The samples that `write_frames` stored."""
    with pq.ParquetFile(path) as file:
        for group in range(file.num_row_groups):
            for row in file.read_row_group(group, use_threads=False).to_pylist():
                yield row["time_s"], np.asarray(Image.open(io.BytesIO(row["png"])))


def _png(picture: Images) -> bytes:
    encoded = io.BytesIO()
    Image.fromarray(picture).save(encoded, "png", compress_level=1)
    return encoded.getvalue()


def _photo(path: Path) -> Iterator[Sample]:
    try:
        with Image.open(path) as stored:
            upright = ImageOps.exif_transpose(stored).convert("RGB")
    except (OSError, Image.DecompressionBombError) as fault:
        raise InputError(f"{path} is not a picture that can be read: it may be damaged.") from fault
    yield 0.0, np.asarray(upright.resize((SIDE_PX, SIDE_PX), Image.Resampling.BICUBIC))
