"""Each step's text drawn into the picture while the step is on screen."""

import logging
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import lru_cache, partial

import numpy as np
from numpy.typing import NDArray

from textlapse.core.plan import Plan
from textlapse.export.labels import appearances
from textlapse.video import Picture
from textlapse.video.planes import from_planes, to_planes

log = logging.getLogger(__name__)

SHORTEST_S = 1.5
"""A caption stays this long, if no other step needs its place."""
FLASH_S = 0.4
"""A caption that would go sooner than this is not shown."""
_FADE_S = 0.15
_BOX_OPACITY = 0.7
_BLACK, _WHITE, _NO_COLOUR = 16, 235, 128


def captioned(
    plan: Plan, pictures: Iterable[Picture], size: tuple[int, int], fps: Fraction
) -> Iterator[Picture]:
    """The pictures of a plan's video, with captions at the top left, clear of a player's subtitles."""
    from textlapse.export.lettering import letter

    if not (showings := caption_times(plan)):
        log.warning("The plan shows no step of a text, so there are no captions.")
    ink_of = lru_cache(1)(partial(letter, size=size))
    margin = min(size) // 60 * 2
    for number, picture in enumerate(pictures):
        middle_s = float((number + 0.5) / fps)
        while showings and showings[0][1] <= middle_s:
            del showings[0]
        if not showings or middle_s < showings[0][0]:
            yield picture
            continue
        start_s, end_s, step = showings[0]
        strength = min((middle_s - start_s) / _FADE_S, (end_s - middle_s) / _FADE_S, 1)
        label = f"{step + 1}. " if len(plan.steps) > 1 else ""
        yield _drawn(picture, ink_of(label + plan.steps[step].text), margin, strength)


def caption_times(plan: Plan) -> list[tuple[float, float, int]]:
    """The start and end of each caption in output seconds, and its step. They do not overlap."""
    showings: list[tuple[float, float, int]] = []
    for start_s, end_s, number in appearances(plan):
        end_s = min(max(end_s, start_s + SHORTEST_S), plan.length_s)
        if showings and showings[-1][1] > start_s:
            since_s, until_s, before = showings.pop()
            if before == number:
                start_s, end_s = since_s, max(end_s, until_s)
            else:
                showings.append((since_s, start_s, before))
        showings.append((start_s, end_s, number))
    return [showing for showing in showings if showing[1] - showing[0] >= FLASH_S]


def _drawn(picture: Picture, ink: NDArray[np.float32], margin: int, strength: float) -> Picture:
    # The decoder, or the next frame of the output, may still use the picture's own memory.
    luma, *chroma = planes = tuple(plane.copy() for plane in to_planes(picture))
    box = luma[margin : margin + ink.shape[0], margin : margin + ink.shape[1]]
    ink = ink[: box.shape[0], : box.shape[1]]
    shaded = box + (_BLACK - box.astype(np.float32)) * (_BOX_OPACITY * strength)
    box[:] = shaded + (_WHITE - shaded) * (ink * strength) + 0.5
    for plane in chroma:
        tint = plane[margin // 2 :, margin // 2 :][: box.shape[0] // 2, : box.shape[1] // 2]
        tint[:] = tint + (_NO_COLOUR - tint.astype(np.float32)) * strength + 0.5
    return from_planes(planes)
