"""A sample video: slow pans over real photographs, each with a tune of its own and a sentence."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from textlapse import progress
from textlapse.video import SAMPLE_RATE, write_mp4


class Photo(NamedTuple):
    """One of scikit-image's photographs, and a sentence about it."""

    filename: str
    sentence: str
    subject_y: float = 0.5
    """Where the subject is, from 0 at the top to 1, since a wide frame shows only a band."""


class Scene(NamedTuple):
    """When a photograph is on screen."""

    sentence: str
    start_s: float
    end_s: float


# These come inside scikit-image's wheel, and `skimage.data` gives each one's source: all are CC0, in the
# public domain, or without known copyright restrictions.
PHOTOS = {
    "bricks": Photo("brick.png", "Bricks are laid in long straight rows."),
    "cat": Photo("chelsea.png", "A tabby cat watches with its green eyes."),
    "grass": Photo("grass.png", "Grass covers the ground."),
    "coffee": Photo("coffee.png", "A cup of espresso waits on a red saucer.", 0.4),
    "coins": Photo("coins.png", "Ancient coins are laid out in rows."),
    "photographer": Photo("camera.png", "A man looks through a camera on a tripod.", 0.35),
    "astronaut": Photo("astronaut.png", "An astronaut smiles in her orange suit.", 0.27),
    "gravel": Photo("gravel.png", "The path is made of small stones and gravel."),
    "tissue": Photo("ihc.png", "Stained tissue is seen under a microscope."),
    "rocket": Photo("rocket.jpg", "A rocket stands on the launch pad at dusk.", 0.6),
    "retina": Photo("retina.jpg", "Blood vessels spread across the retina of an eye."),
    "galaxies": Photo("hubble_deep_field.jpg", "Stars and galaxies fill the night sky."),
}
STEPS = ("cat", "coffee", "astronaut", "rocket", "galaxies")
TEXT = "".join(f"{number}. {PHOTOS[name].sentence}\n" for number, name in enumerate(STEPS, 1))
"""A text for the default video: five of its twelve scenes, in order."""

_WINDOW = 0.82
_PENTATONIC_SEMITONES = (0, 2, 4, 7, 9, 12)
_RING_S = 1.2
_FADE_S = 0.15


def write_sample(
    target: Path,
    *,
    photos: Sequence[str] = tuple(PHOTOS),
    seconds_each: float = 10.0,
    size: tuple[int, int] = (640, 360),
    fps: int = 24,
    seed: int = 0,
) -> list[Scene]:
    """Write an MP4 with a scene for each name in `photos`, and say when each is on screen.

    The seed varies the pans and the tunes. The same arguments give the same video.
    """
    frames_each = max(1, round(seconds_each * fps))
    edges_s = [number * frames_each / fps for number in range(len(photos) + 1)]
    scenes = [Scene(PHOTOS[name].sentence, *edges_s[n : n + 2]) for n, name in enumerate(photos)]
    pans, tunes = np.random.default_rng(seed).spawn(2)

    def pictures() -> Iterator[NDArray[np.uint8]]:
        with progress.bar("Sample", len(photos) * frames_each) as report:
            everything = (p for name in photos for p in _pan(PHOTOS[name], frames_each, size, pans))
            for done, picture in enumerate(everything):
                report(done)
                yield picture

    lengths = np.diff(np.round(np.multiply(edges_s, SAMPLE_RATE)).astype(int))
    sound = (_tune(name, length, tunes) for name, length in zip(photos, lengths, strict=True))
    write_mp4(target, pictures(), size=size, fps=Fraction(fps), sound=sound)
    return scenes


def _pan(
    photo: Photo, frames: int, size: tuple[int, int], random: np.random.Generator
) -> Iterator[NDArray[np.uint8]]:
    """Slide a window from one side of the photograph to the other, drifting a little up or down."""
    with (files("skimage") / "data" / photo.filename).open("rb") as file:
        image = Image.open(file).convert("RGB")
    # Scaling each frame costs by the pixels read, so a large photograph is made small first.
    image = image.reduce(max(1, int(_WINDOW * min(np.divide(image.size, size)))))
    whole = np.array(image.size)
    window = np.multiply(size, _WINDOW * min(whole / size))
    top = (photo.subject_y + random.uniform(-0.06, 0.06, 2)) * whole[1] - window[1] / 2
    ends = np.column_stack([random.permutation([0, whole[0]]), top]).clip(0, whole - window)
    for corner in np.linspace(ends[0], ends[1], frames):
        (left, upper), (right, lower) = corner.clip(0), np.minimum(corner + window, whole)
        yield np.asarray(image.resize(size, Image.Resampling.BILINEAR, (left, upper, right, lower)))


def _tune(name: str, length: int, random: np.random.Generator) -> NDArray[np.float32]:
    """Soft chimes (2, length) on a pentatonic scale, in the photograph's own key and tempo."""
    place = list(PHOTOS).index(name)
    key_hz = 196 * 2 ** (place * 7 % 12 / 12)
    beat = round(SAMPLE_RATE * (0.3 + 0.05 * (place % 5)))
    time_s = np.arange(round(_RING_S * SAMPLE_RATE), dtype=np.float32) / SAMPLE_RATE
    envelope = 0.2 * np.minimum(time_s / 0.01, 1) * (1 - time_s / _RING_S) ** 3
    sound = np.zeros(length + len(time_s), np.float32)
    for start in range(0, length, beat):
        phase = 2 * np.pi * key_hz * 2 ** (int(random.choice(_PENTATONIC_SEMITONES)) / 12) * time_s
        sound[start : start + len(time_s)] += envelope * (np.sin(phase) + 0.25 * np.sin(2 * phase))
    fade = np.minimum(np.arange(length)[::-1] / (_FADE_S * SAMPLE_RATE), 1)
    return np.stack([sound[:length] * fade] * 2).astype(np.float32)
