"""The installed fonts, and which of them have a text's characters."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import cast

from PIL import ImageFont
from PIL.ImageFont import FreeTypeFont

_PREFERRED = (
    *("dejavusans", "notosans-regular", "liberationsans-regular", "segoeui", "arial"),
    *("notosanscjk-regular", "msyh", "arial unicode"),
)
_STYLED = re.compile("bold|black|heavy|light|thin|italic|oblique|condensed|narrow|mono|serif")
# These have a placeholder for every character, or pictures in the places of letters.
_NOT_LETTERS = re.compile("lastresort|blank|dings|dingbat|^symbol|^marlett")
_SUFFIXES = (".ttf", ".ttc", ".otf", ".otc")
_NO_SUCH_CHARACTER = "\U0010fffe"


def fonts_for(text: str, size_px: int) -> tuple[FreeTypeFont, dict[str, FreeTypeFont]]:
    """The font that has most of the text, and the font for each character that any font has."""
    wanted = set(text) - {" "}
    offers: list[tuple[FreeTypeFont, set[str]]] = []
    for font in _fonts(size_px):
        if (own := _present(wanted, font)) == wanted:
            return font, dict.fromkeys(wanted, font)
        # Only a font that may be used stays open.
        if not any(own <= other for _, other in offers):
            offers.append((font, own))
    offers.sort(key=lambda offer: -len(offer[1]))
    return offers[0][0], {sign: font for font, own in reversed(offers) for sign in own}


@cache
def installed() -> list[Path]:
    """Every font file, the plainest first."""

    def rank(path: Path) -> tuple[int, int, Path]:
        name = path.stem.lower()
        return [*_PREFERRED, name].index(name), len(_STYLED.findall(name)), path

    walked = (walk for folder in _folders() for walk in os.walk(folder))
    files = (Path(folder, name) for folder, _, names in walked for name in names)
    usable = (f for f in files if f.suffix.lower() in _SUFFIXES and not _NOT_LETTERS.search(f.stem.lower()))
    return sorted(usable, key=rank)


def _folders() -> Iterator[Path]:
    """Where Linux, macOS and Windows keep fonts, for the user and for everyone."""
    data = [
        os.environ.get("XDG_DATA_HOME") or "~/.local/share",
        *(os.environ.get("XDG_DATA_DIRS") or "").split(":"),
        *("/usr/local/share", "/usr/share"),
    ]
    names = [f"{folder}/fonts" for folder in data if folder]
    names += ["~/.fonts", "~/Library/Fonts", "/Library/Fonts", "/System/Library/Fonts"]
    for variable, below in (("WINDIR", "Fonts"), ("LOCALAPPDATA", "Microsoft/Windows/Fonts")):
        names += [f"{os.environ[variable]}/{below}"] if variable in os.environ else []
    # Path.expanduser raises for a user who has no home.
    return map(Path, dict.fromkeys(map(os.path.expanduser, names)))


def _fonts(size_px: int) -> Iterator[FreeTypeFont]:
    """Pillow's own comes last, since it has little more than ASCII."""
    for path in installed():
        with suppress(OSError):
            yield FreeTypeFont(path, size_px)
    yield cast(FreeTypeFont, ImageFont.load_default(size_px))


def _present(signs: set[str], font: FreeTypeFont) -> set[str]:
    """The characters that the font would not show as its empty box. A damaged font has none."""
    try:
        plain = font.font_variant(layout_engine=ImageFont.Layout.BASIC)
        box = bytes(plain.getmask(_NO_SUCH_CHARACTER))
        return {sign for sign in signs if bytes(plain.getmask(sign)) != box}
    except OSError:
        return set()
