"""What the fit learns from: the corpus's `train` splits, and nothing else."""

import numpy as np

from features.store import Store
from features.train.scorer import cards
from features.train.scorer.programmes import FEWEST_CLIPS, subjects_named
from features.train.scorer.records import Clip, Example, Material, Step
from textlapse.core.arrays import Floats
from textlapse.extract.clip import SIDE_PX, load_clip

_TITLES_EACH = 30
_CLOSING_TITLES = ("Thanks for watching", "Subscribe for more", "The end")


def read_material(store: Store, device: str, seed: int) -> Material:
    """The videos that have timed sentences, and the clips that have captions."""
    videos = store.videos().query("split == 'train' and medium != 'photo'").sort_values("video")
    recordings: dict[str, list[Example]] = {}
    clips = []
    for video, dataset in zip(videos.video, videos.dataset, strict=True):
        if steps := labelled_steps(store, video):
            example = Example(store.embeddings(video), steps, store.lines(video))
            recordings.setdefault(dataset, []).append(example)
        elif captions := tuple(store.rows("captions", video).sentence):
            clips.append(Clip(store.embeddings(video), captions))
    # Each half of a data set needs a recording.
    recordings = {dataset: examples for dataset, examples in recordings.items() if len(examples) > 1}
    texts = [[text for each in examples for text in each.texts] for examples in recordings.values()]
    return Material(recordings, clips, _cards([*texts, [clip.captions[0] for clip in clips]], device, seed))


def labelled_steps(store: Store, video: str) -> tuple[Step, ...]:
    """The video's timed sentences, in time order."""
    rows = store.rows("spans", video).dropna(subset="sentence")
    rows = rows.sort_values(["start_s", "end_s"], kind="stable")
    timed = zip(rows.sentence, rows.start_s.tolist(), rows.end_s.tolist(), strict=True)
    return tuple(Step(sentence, ((start_s, end_s),)) for sentence, start_s, end_s in timed)


def lacking(material: Material, film_s: float) -> str | None:
    """What more the fit would need, if anything."""
    if not any(example.lines for example in material.examples):
        return "a data set with two videos that have timed sentences, and subtitles"
    for half in material.halves():
        if not half.films(film_s):
            return f"two videos of {film_s:g} s or more with timed sentences and no subtitles"
        if len(half.clips) < FEWEST_CLIPS or not subjects_named([clip.captions for clip in half.clips]):
            return f"{2 * FEWEST_CLIPS} captioned clips of various things"
    return None


def _cards(sources: list[list[str]], device: str, seed: int) -> Floats:
    random = np.random.default_rng(seed)
    titles = [str(text) for texts in sources for text in random.permutation(sorted({*texts}))[:_TITLES_EACH]]
    return load_clip(device).embed_images(cards.draw([*titles, *_CLOSING_TITLES], SIDE_PX))
