"""Finding the files of posts in an export. No other file in it is opened, so direct messages stay shut."""

import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO

from textlapse.errors import InputError
from textlapse.storage.text_files import opened

_MAX_BYTES = 1_000_000_000
_TWEETS = re.compile(r"(?:note-)?tweets?(?:-part\d+)?\.js")


def post_files(path: Path) -> Iterator[bytes]:
    """The contents of `path`, or of the files of posts in it if it is an archive or an unpacked one."""
    try:
        found = False
        for data in _contents(path):
            found = True
            yield data
    except (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError, RuntimeError):
        raise InputError(
            f"{str(path)!r} is a damaged or locked archive. Download or unpack it again."
        ) from None
    if not found:
        raise InputError(
            f"{str(path)!r} has no tweets.js or outbox.json in it. Give an archive from X or Mastodon, "
            "or the one file that holds your posts, such as Reddit's posts.csv. Save a spreadsheet as CSV."
        )


def _contents(path: Path) -> Iterator[bytes]:
    if path.is_dir():
        members = sorted(
            file for pattern in ("*", "data/*") for file in path.glob(pattern) if _is_posts(file.name)
        )
    elif _TWEETS.fullmatch(path.name) and path.exists():
        members = sorted(file for file in path.parent.glob("*tweet*.js") if _is_posts(file.name))
    else:
        members = [path]
    for member in members:
        with opened(member) as file:
            start = file.peek(4)[:4]
            if start.startswith(b"PK\x03\x04"):
                with zipfile.ZipFile(file) as archive:
                    yield from (
                        _read(archive.open(name), path) for name in archive.namelist() if _is_posts(name)
                    )
            elif start.startswith(b"\x1f\x8b"):
                with tarfile.open(fileobj=file, mode="r|gz") as tar:
                    inside = (
                        tar.extractfile(entry) for entry in tar if entry.isfile() and _is_posts(entry.name)
                    )
                    yield from (_read(content, path) for content in inside if content)
            else:
                yield _read(file, path)


def _is_posts(name: str) -> bool:
    name = PurePosixPath(name.replace("\\", "/")).name
    return name == "outbox.json" or bool(_TWEETS.fullmatch(name))


def _read(file: IO[bytes], path: Path) -> bytes:
    data = file.read(_MAX_BYTES + 1)
    if len(data) > _MAX_BYTES:
        raise InputError(
            f"{str(path)!r} holds over 1 GB in one file. Give a file with only your latest posts."
        )
    return data
