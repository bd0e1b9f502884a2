"""A caption's text as ink: set in fonts that have its characters, and wrapped to fit the picture."""

import logging
import textwrap
import unicodedata
from collections.abc import Callable
from itertools import groupby

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw
from PIL.ImageFont import FreeTypeFont

from textlapse.export.fonts import fonts_for
from textlapse.export.labels import label

log = logging.getLogger(__name__)

_MOST_LINES = 3
_WIDEST_SHARE = 0.9
_PLAINER = str.maketrans("\u2044\u2018\u2019\u201c\u201d\u2013\u2014\u00d7", "/''\"\"--x")


def letter(text: str, size: tuple[int, int]) -> NDArray[np.float32]:
    """How much of each pixel the letters cover, in a padded box of even sides for a picture of `size`."""
    size_px = max(min(size) // 22, 10)
    text = _spelt(unicodedata.normalize("NFC", label(text))[:600], size_px)
    main, fonts = fonts_for(text, size_px)

    def width_px(line: str) -> float:
        return sum(font.getlength(run) for font, run in _runs(line, main, fonts))

    pad = size_px // 2
    lines = _wrapped(text, width_px, _WIDEST_SHARE * size[0] - 2 * pad)
    pitch = round(1.25 * size_px)
    width, height = int(max(map(width_px, lines))) + 2 * pad, pitch * len(lines) + pad
    image = Image.new("L", (width + width % 2, height + height % 2))
    for number, line in enumerate(lines):
        x, baseline = float(pad), pad / 2 + number * pitch + 0.97 * size_px
        for font, run in _runs(line, main, fonts):
            ImageDraw.Draw(image).text((x, baseline), run, 255, font, anchor="ls")
            x += font.getlength(run)
    return np.asarray(image, np.float32) / np.float32(255)


def _runs(line: str, main: FreeTypeFont, fonts: dict[str, FreeTypeFont]) -> list[tuple[FreeTypeFont, str]]:
    """The line's stretches of one font, from left to right."""
    runs = [(font, "".join(run)) for font, run in groupby(line, lambda sign: fonts.get(sign, main))]
    directions = (way for way in map(unicodedata.bidirectional, line) if way in ("L", "R", "AL"))
    return runs if next(directions, "L") == "L" else runs[::-1]


def _wrapped(text: str, width_px: Callable[[str], float], room_px: float) -> list[str]:
    for columns in range(min(len(text), 80), 3, -1):
        lines = textwrap.wrap(text, columns)
        # Chinese has no spaces, so textwrap's own shortening would leave out all of a last line.
        if lines[_MOST_LINES:]:
            lines[_MOST_LINES - 1 :] = [lines[_MOST_LINES - 1][: columns - 3].rstrip() + "..."]
        if lines and max(map(width_px, lines)) <= room_px:
            return lines
    return [text[:3]]


def _spelt(text: str, size_px: int) -> str:
    """The text in characters that the installed fonts have."""
    if not (missing := _missing(text, size_px)):
        return text
    if seen := sorted(sign for sign in missing if unicodedata.category(sign) not in ("Cf", "Mn")):
        log.warning(
            "No font here has %s, so a caption does without. Install one that does.", " ".join(seen[:8])
        )
    # A fraction is set apart from its whole number, or 1½ would read as 11/2.
    plainer = {
        sign: " " * unicodedata.decomposition(sign).startswith("<fraction>")
        + unicodedata.normalize("NFKD", sign).translate(_PLAINER)
        for sign in missing
    }
    text = text.translate(str.maketrans(plainer))
    return text.translate(dict.fromkeys(map(ord, _missing(text, size_px))))


def _missing(text: str, size_px: int) -> set[str]:
    return set(text) - {" ", *fonts_for(text, size_px)[1]}
