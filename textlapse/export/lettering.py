"""A caption's text as ink: set in a font that has its characters, and wrapped to fit the picture."""

import logging
import textwrap
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from typing import cast

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont
from PIL.ImageFont import FreeTypeFont

log = logging.getLogger(__name__)

# Pillow looks for these among the fonts of Linux, Windows and macOS. Its own has little more than ASCII.
_FONTS = (
    *("DejaVuSans.ttf", "NotoSans-Regular.ttf", "LiberationSans-Regular.ttf", "segoeui.ttf", "Arial.ttf"),
    *("NotoSansCJK-Regular.ttc", "msyh.ttc", "Arial Unicode.ttf"),
)
_MOST_LINES = 3
_WIDEST_SHARE = 0.9
_NO_SUCH_CHARACTER = "\U0010fffe"
_PLAINER = str.maketrans("\u2044\u2018\u2019\u201c\u201d\u2013\u2014\u00d7", "/''\"\"--x")


def letter(text: str, size: tuple[int, int]) -> NDArray[np.float32]:
    """How much of each pixel the letters cover, in a padded box of even sides for a picture of `size`."""
    size_px = max(min(size) // 22, 10)
    text = " ".join(unicodedata.normalize("NFC", text).split())
    text = "".join(sign for sign in text if unicodedata.category(sign) not in ("Cc", "Cs"))[:600]
    font, text = _font_for(text, size_px)
    pad = size_px // 2
    lines = _wrapped(text, font, _WIDEST_SHARE * size[0] - 2 * pad)
    pitch = round(1.25 * size_px)
    width, height = int(max(map(font.getlength, lines))) + 2 * pad, pitch * len(lines) + pad
    image = Image.new("L", (width + width % 2, height + height % 2))
    for number, line in enumerate(lines):
        ImageDraw.Draw(image).text((pad, pad / 2 + (number + 0.5) * pitch), line, 255, font, anchor="lm")
    return np.asarray(image, np.float32) / np.float32(255)


def _wrapped(text: str, font: FreeTypeFont, room_px: float) -> list[str]:
    for columns in range(min(len(text), 80), 3, -1):
        lines = textwrap.wrap(text, columns, max_lines=_MOST_LINES, placeholder="...")
        if lines and max(map(font.getlength, lines)) <= room_px:
            return lines
    return [text[:3]]


def _font_for(text: str, size_px: int) -> tuple[FreeTypeFont, str]:
    """The first font that has every character, or the best one and the text as it can show it."""
    tried = []
    for font in _fonts(size_px):
        if not (missing := _missing(text, font)):
            return font, text
        tried.append((font, missing))
    font, missing = min(tried, key=lambda each: len(each[1]))
    log.warning("No font here has %s, so a caption is spelt more plainly.", " ".join(sorted(missing)[:8]))
    # A fraction is set apart from its whole number, or 1½ would read as 11/2.
    plainer = {
        sign: " " * unicodedata.decomposition(sign).startswith("<fraction>")
        + unicodedata.normalize("NFKD", sign).translate(_PLAINER)
        for sign in missing
    }
    text = text.translate(str.maketrans(plainer))
    return font, text.translate(dict.fromkeys(map(ord, _missing(text, font))))


def _fonts(size_px: int) -> Iterator[FreeTypeFont]:
    for name in _FONTS:
        with suppress(OSError):
            yield ImageFont.truetype(name, size_px)
    yield cast(FreeTypeFont, ImageFont.load_default(size_px))


def _missing(text: str, font: FreeTypeFont) -> set[str]:
    """The characters that the font would show as its empty box."""
    plain = font.font_variant(layout_engine=ImageFont.Layout.BASIC)
    box = bytes(plain.getmask(_NO_SUCH_CHARACTER))
    return {sign for sign in set(text) - {" "} if bytes(plain.getmask(sign)) == box}
