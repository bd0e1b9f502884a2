"""The sample corpus: pans over the demo's photographs, in two layouts that real data comes in.

Its labels are made up here. They exercise every stage, and say nothing about quality.
"""

import csv
import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from textlapse import demo

RECIPE = Path("features/sample.py")
"""The value of `corpus.data` that asks for the sample."""

_SCENE_S = 4
_CLIP_SPLITS = ("train", "test")
_VIDEO_SPLITS = ("train", "train", "train", "test", "test")
_NARRATED = (2, 3)
_SCENES_EACH = 7
_CAPTIONS = ("{sentence}", "a video of {name}", "the camera pans over {name}", "a close view of {name}")
# MSR-VTT's numbers for people, vehicles, science, animals and food. The rest count as travel.
_CATEGORIES = {"photographer": 1, "astronaut": 1, "rocket": 9, "cat": 13, "coffee": 16} | dict.fromkeys(
    ["tissue", "retina", "galaxies"], 12
)
_TRAVEL = 11


@dataclass(frozen=True)
class Film:
    """A video of the sample that is still to be made."""

    path: Path
    photos: tuple[str, ...]
    fps: int
    seed: int

    @property
    def name(self) -> str:
        return f"make {self.path.name}"

    def write(self) -> None:
        """Make the video."""
        demo.write_sample(
            self.path,
            photos=self.photos,
            seconds_each=_SCENE_S,
            size=(320, 180),
            fps=self.fps,
            seed=self.seed,
        )


def write_labels(folder: Path, seed: int) -> list[Film]:
    """Write the sample's labels under `folder`, and return the videos that they speak of."""
    random = np.random.default_rng(seed)
    return _videos(folder / "sample_videos", random) + _clips(folder / "sample_clips", random)


def _clips(folder: Path, random: np.random.Generator) -> list[Film]:
    """Captioned clips of one scene, and programmes of them, laid out as MSR-VTT."""
    films, videos, sentences = [], [], []
    for name, photo in demo.PHOTOS.items():
        for take, split in enumerate(_CLIP_SPLITS):
            video_id = f"{name}-{take}"
            films.append(Film(folder / f"{video_id}.mp4", (name,), 3, int(random.integers(1 << 31))))
            videos.append({"video_id": video_id, "category": _CATEGORIES.get(name, _TRAVEL), "split": split})
            captions = [caption.format(sentence=photo.sentence, name=name) for caption in _CAPTIONS]
            sentences += [{"video_id": video_id, "caption": caption} for caption in captions]
    programmes = [_programme(kind, number, random) for kind in ("mixed", "loose") for number in range(3)]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "videodatainfo.json").write_text(json.dumps({"videos": videos, "sentences": sentences}))
    (folder / "programmes.json").write_text(json.dumps(programmes))
    return films


def _programme(kind: str, number: int, random: np.random.Generator) -> dict[str, object]:
    """Ten test clips, and a text about four of them in order, or shuffled among two about absent ones."""
    names, shown = random.permutation(list(demo.PHOTOS)).tolist(), 10
    described = sorted(random.choice(shown, 4, replace=False).tolist())
    if kind == "loose":
        described = random.permutation([*described, *range(shown, len(names))]).tolist()
    return {
        "id": f"{kind}-{number}",
        "kind": kind,
        "clips": [f"{name}-{_CLIP_SPLITS.index('test')}" for name in names[:shown]],
        "text": [
            {"sentence": demo.PHOTOS[names[clip]].sentence, "clip": clip if clip < shown else None}
            for clip in described
        ],
    }


def _videos(folder: Path, random: np.random.Generator) -> list[Film]:
    """Videos of several scenes, laid out as one's own. The demo's steps have a sentence and a high rating."""
    films, rows = [], []
    folder.mkdir(parents=True, exist_ok=True)
    others = [name for name in demo.PHOTOS if name not in demo.STEPS]
    for number, split in enumerate(_VIDEO_SPLITS):
        chosen = [*random.permutation(demo.STEPS)[:3], *random.permutation(others)[: _SCENES_EACH - 3]]
        names = random.permutation(chosen).tolist()
        films.append(Film(folder / f"tour-{number}.mp4", tuple(names), 10, int(random.integers(1 << 31))))
        for at, name in enumerate(names):
            labels = (demo.PHOTOS[name].sentence, name, 5) if name in demo.STEPS else ("", "", 1 + at % 2)
            rows.append((films[-1].path.name, split, at * _SCENE_S, (at + 1) * _SCENE_S, *labels))
        if number in _NARRATED:
            _narrate(films[-1].path.with_suffix(".srt"), names)
    with (folder / "labels.csv").open("w", newline="") as file:
        csv.writer(file).writerows(
            [("video", "split", "start", "end", "sentence", "concept", "rating"), *rows]
        )
    return films


def _narrate(target: Path, names: list[str]) -> None:
    """Subtitles that announce each scene."""
    cues = (
        f"{at + 1}\n00:00:{at * _SCENE_S:02},000 --> 00:00:{(at + 1) * _SCENE_S - 1:02},000\n"
        f"And now we come to the {name}.\n"
        for at, name in enumerate(names)
    )
    target.write_text("\n".join(cues))
