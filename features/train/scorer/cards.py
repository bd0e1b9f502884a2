"""Title cards and end cards, drawn so that the fit can learn that words on a screen are not the deed."""

import textwrap
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont


def draw(titles: Sequence[str], side_px: int) -> NDArray[np.uint8]:
    """An RGB square for each title, squeezed from a wide frame as a video's pictures are."""
    random = np.random.default_rng(0)
    cards = []
    for title in titles:
        dark, light = (tuple(random.integers(*levels, 3).tolist()) for levels in ((0, 70), (200, 256)))
        paper, ink = (dark, light) if random.random() < 0.6 else (light, dark)
        card = Image.new("RGB", (640, 360), paper)
        font = ImageFont.load_default(int(random.integers(30, 60)))
        text = textwrap.fill(title.title(), 20, max_lines=3, placeholder="")
        ImageDraw.Draw(card).multiline_text((320, 180), text, ink, font, anchor="mm", align="center")
        cards.append(np.asarray(card.resize((side_px, side_px))))
    return np.stack(cards)
