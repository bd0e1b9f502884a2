"""Which subtitle files in a folder belong to which video, by their names."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from textlapse.text.markup import folded_name
from textlapse.video.footage import VIDEO_SUFFIX

SUFFIXES = (".srt", ".vtt", ".ass", ".ssa", ".sbv")

# What players and downloaders put between the name and the suffix, as in "talk.pt-BR", "talk.2.en",
# "talk.eng.sdh", "talk.English (auto-generated)", "talk.2_English" and "talk [English]". A number alone may
# be that of another part.
_NOTE = r"(?: ?\([^().]*\)| ?\[[^][.]*\])"
_WORDS = rf"[^\W\d_]{{2,}}(?:[-_][^\W_]+| (?:- )?[^\W\d_]+|{_NOTE})*"
_ENGLISH = rf"(?:en|eng|english)(?:-[a-z]+|{_NOTE})*"
_TAGS = re.compile(
    rf"(?:(?:[-_ ]| - )[(\[]?{_ENGLISH}[])]?|\.\d\d?[._]{_WORDS}|\.{_WORDS})(?:\.(?:{_WORDS}|\d\d?))*"
)
_TAGGED_ENGLISH = re.compile(r"(?<![a-z])(?:en|eng|english)(?![a-z])")


def files_beside(videos: Sequence[Path]) -> list[list[Path]]:
    """For each video, the likeliest first. Each folder is listed once."""
    suffixes = {video.suffix.lower() for video in videos}
    folders = {folder: _by_owner(folder, suffixes) for folder in {video.parent for video in videos}}
    found = []
    for video in videos:
        owners = {folded_name(video.stem), folded_name(video.name)}
        own = [entry for owner in owners for entry in folders[video.parent].get(owner, ())]
        found.append([video.with_name(name) for _, name in sorted(own, key=_rank)])
    return found


def _by_owner(folder: Path, video_suffixes: set[str]) -> dict[str, list[tuple[str, str]]]:
    """Each subtitle file's tags and name, under the stem or name of its video."""
    files: dict[str, Path] = {}
    with suppress(OSError), os.scandir(folder) as entries:
        files = {entry.name: Path(folded_name(entry.name)) for entry in entries if entry.is_file()}
    owners = set()
    for file in files.values():
        if file.suffix in video_suffixes or VIDEO_SUFFIX.fullmatch(file.suffix):
            owners |= {file.stem, file.name}
    owned = defaultdict(list)
    for name, file in files.items():
        if file.suffix in SUFFIXES:
            stem = file.stem
            # talk.old.en.srt belongs to talk.old.mp4, if there is one, and not to talk.mp4.
            end = next((end for end in range(len(stem), 0, -1) if _may_own(stem, end, owners)), 0)
            owned[stem[:end]].append((stem[end:], name))
    return owned


def _may_own(stem: str, end: int, owners: set[str]) -> bool:
    return stem[:end] in owners and (end == len(stem) or bool(_TAGS.fullmatch(stem, end)))


def _rank(entry: tuple[str, str]) -> tuple[bool, bool, int, str]:
    """Forced subtitles translate only a few lines, so they come last."""
    tags, name = entry
    return "forced" in tags, not _TAGGED_ENGLISH.search(tags), len(tags), name
