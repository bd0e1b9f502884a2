"""The VDAN scorers that params.yaml lists, and the control that is blind to the picture."""

from pathlib import Path

from prefect import flow

from features.store import Store
from features.train.loop import Session
from features.train.vdan import run as scorers
from features.train.vdan.backbones import pages
from features.train.vdan.material import told
from features.train.vdan.outputs import POSITION
from flows.runtime.fanout import fan_out
from flows.runtime.training import train_runs
from tasks.training import embed_texts
from textlapse.extract import cache


@flow
def vdan(settings: scorers.Vdan, device: str, seed: int) -> None:
    store = Store(Path.cwd())
    sentences = [sentence for video in told(store, seed) for sentence in video.sentences]
    texts = {
        page.file(store): page for page in pages((run.design for run in settings.runs.values()), sentences)
    }
    missing = [page for file, page in texts.items() if cache.read(file) is None]
    fan_out(embed_texts, missing, store, device, gpu=device == "cuda")
    train_runs(
        "vdan", [*settings.runs, POSITION], scorers.train, settings, store, Session(seed, device), texts
    )
