"""Which files of a camera's card or a folder are footage, judged without decoding any."""

import logging
import os
import re
import stat
from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path

log = logging.getLogger(__name__)

# Raw formats that cannot be read are here too, so that they are named when they are left out.
VIDEO_SUFFIX = re.compile(
    r"\.(mp4|m4v|mov|qt|mkv|webm|avi|divx|mts|m2ts?|ts|mpe?g|m2v|mod|tod|vob|vro|wmv|asf|flv|f4v|3gpp?|3g2"
    r"|ogv|mxf|gxf|dv|dav|h?26[45]|hevc|ivf|insv|360|wtv|rm|rmvb|y4m|nut|mjpe?g|braw|r3d|crm|nev)",
    re.IGNORECASE,
)
_SYSTEM_FOLDERS = {"$recycle.bin", "#recycle", "@eadir", "__macosx", "system volume information"}
_PROXY_FOLDER = re.compile(r"(.*[ _-])?prox(y|ies)([ _-]?media)?", re.IGNORECASE)
# Sony's small copy of C0001 is C0001S03. A result that has lost its mark may still have its default name.
_COPY_OF = re.compile(r"(?P<original>.+)([ _.-](proxy|lrv|lrf|thm)|-short|(?<=\d)S0\d)", re.IGNORECASE)
# A box that players skip, as the last bytes of an MP4.
_RESULT_MARK = b"\0\0\0\x18freetextlapse result"


def mark_as_result(video: Path) -> None:
    """Keep an MP4 from being taken for footage, whatever it is later called."""
    with video.open("ab") as file:
        file.write(_RESULT_MARK)


def is_result(video: Path) -> bool:
    """Whether the file has the mark of `mark_as_result`."""
    try:
        if not video.is_file():
            return False
        with video.open("rb") as file:
            file.seek(-len(_RESULT_MARK), os.SEEK_END)
            return file.read() == _RESULT_MARK
    except OSError:
        return False


def videos_in(folder: Path) -> list[Path]:
    """The files in and below a folder that are named like videos and not hidden, each once."""
    real: dict[Path, Path] = {}
    for path in sorted(_walk(folder), key=Path.is_symlink):
        real.setdefault(Path(os.path.realpath(path)), path)
    return list(real.values())


def copies_among(videos: Sequence[Path], folder: Path) -> set[Path]:
    """The proxies and other small copies. With nothing else in the folder, they are the footage."""
    stems = {video.stem for video in videos}

    def is_copy(video: Path) -> bool:
        named = _COPY_OF.fullmatch(video.stem)
        return (
            (named is not None and named["original"] in stems)
            or video.stem.startswith("LRV_")
            or any(map(_PROXY_FOLDER.fullmatch, video.relative_to(folder).parts[:-1]))
        )

    copies = set(filter(is_copy, videos))
    return copies if len(copies) < len(videos) else set()


def _walk(top: Path) -> Iterator[Path]:
    real_top = Path(os.path.realpath(top))
    # A link back up would bring in the folder's neighbours.
    seen, waiting = set(real_top.parents), deque([top])
    while waiting:
        folder = waiting.popleft()
        if (real := Path(os.path.realpath(folder))) in seen:
            continue
        seen.add(real)
        try:
            with os.scandir(folder) as listing:
                entries = sorted((entry for entry in listing if not _is_hidden(entry)), key=lambda e: e.name)
        except OSError as error:
            log.warning("Leaving out the folder %s, which cannot be read (%s).", folder, error.strerror)
            continue
        for entry in entries:
            path = folder / entry.name
            if not os.path.isdir(path):  # noqa: PTH112 (Path raises where it may not look)
                if VIDEO_SUFFIX.fullmatch(path.suffix):
                    yield path
            elif entry.is_symlink():
                waiting.append(path)
            else:
                waiting.appendleft(path)


def _is_hidden(entry: os.DirEntry[str]) -> bool:
    if entry.name.startswith(".") or entry.name.casefold() in _SYSTEM_FOLDERS:
        return True
    attributes = getattr(entry.stat(follow_symlinks=False), "st_file_attributes", 0) if os.name == "nt" else 0
    return bool(attributes & stat.FILE_ATTRIBUTE_HIDDEN)
