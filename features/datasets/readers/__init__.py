"""Readers of the publishers' own layouts. A folder is recognised by its label file, whatever its name."""

from collections.abc import Callable, Container
from pathlib import Path

from features.datasets.readers import captions, own, posts, ratings, steps
from features.datasets.readers.dataset import Dataset
from features.datasets.tables import SCORER_ONLY
from textlapse.errors import InputError

LAYOUTS: dict[str, Callable[[Dataset], None]] = {
    "youcookii_annotations_trainval.json": steps.youcook2,
    "COIN.json": steps.coin,
    "charades_sta_*.txt": steps.charades_sta,
    "*videodatainfo.json": captions.msrvtt,
    "vatex_*.json": captions.vatex,
    "captions_*20??.json": captions.coco,
    "Flickr8k.token.txt": captions.flickr8k,
    "ydata-tvsum50-anno.tsv": ratings.tvsum,
    "i3d.parquet": ratings.youtube_highlights,
    "sentiment.csv": posts.tweeteval,
}


def dataset_folders(root: Path) -> list[Path]:
    """The data sets under `root`: itself if it holds labels or only files, or else its folders."""
    if not root.is_dir():
        raise InputError(f"{root} is not a folder. Set corpus.data to the folder that holds the data sets.")
    folders = sorted(path for path in root.iterdir() if path.is_dir() and not path.name.startswith("."))
    labelled = own.labels_in(root) or any(any(root.glob(pattern)) for pattern in LAYOUTS)
    return [root] if labelled or not folders else folders


def read_dataset(folder: Path, scorer_only: Container[str] = ()) -> Dataset:
    """Read a folder in whichever of the `LAYOUTS` it has, or else as one's own videos."""
    data = Dataset(folder)
    read = next((read for pattern, read in LAYOUTS.items() if data.find(pattern)), own.own)
    data.layout = SCORER_ONLY if read is own.own and data.name in scorer_only else read.__name__
    try:
        read(data)
    except (KeyError, IndexError, TypeError, ValueError) as fault:
        raise InputError(
            f"{folder} does not follow the {data.layout} layout ({type(fault).__name__}: {fault}). "
            "Use the publisher's label files as they come."
        ) from fault
    return data
