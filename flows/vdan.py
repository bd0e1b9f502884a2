"""The VDAN scorers that params.yaml lists, and the control that is blind to the picture."""

from pathlib import Path

from prefect import flow

from features.store import Store
from features.train.loop import Session
from features.train.vdan import run as scorers
from features.train.vdan.backbones import shards, texts_folder
from features.train.vdan.examples import training_videos
from features.train.vdan.outputs import POSITION
from flows.runtime.fanout import fan_out
from flows.runtime.training import train_runs
from tasks.training import embed_texts
from textlapse.extract import cache


@flow
def vdan(settings: scorers.VdanSettings, device: str, seed: int) -> None:
    """Embed the sentences, and train the scorers."""
    store = Store(Path.cwd())
    store.renew(texts_folder(store), shards.__module__)
    sentences = [sentence for video in training_videos(store, seed) for sentence in video.sentences]
    designs = [run.design for name, run in settings.runs.items() if name not in settings.skip]
    texts = {shard.file(store): shard for shard in shards(designs, sentences)}
    missing = [shard for file, shard in texts.items() if cache.read(file) is None]
    fan_out(embed_texts, missing, store, device, gpu=device == "cuda")
    train_runs(
        "vdan", [*settings.runs, POSITION], scorers.train, settings, store, Session(seed, device), texts
    )
