"""A folder of videos, or a CSV, into jobs."""

from collections.abc import Iterator, Mapping
from itertools import count
from pathlib import Path
from typing import Any

from features.jobs import FILE_OPTIONS, Job, receipt_of
from features.readers.dataset import VIDEO_SUFFIXES, read_csv, walk
from flows.batch.command import OPTIONS
from textlapse.errors import InputError

Options = dict[str, Any]
Request = tuple[str, Path, str, Options]
"""A name, the video, the name of the result if one was chosen, and the job's own options."""

_COLUMNS = ("video", "output", *OPTIONS)
_TEXTS = ("text", "text_file", "posts")
# A job that gives one of a group sets aside what the command line gives for the others.
_ALTERNATIVES = (_TEXTS, ("length", "speed"))


def list_jobs(source: Path, folder: Path, defaults: Mapping[str, str], device: str) -> list[Job]:
    shared = _with_paths(defaults, Path.cwd())
    if source.is_dir():
        requests = list(_in_folder(source.absolute(), has_text=any(name in shared for name in _TEXTS)))
    elif source.is_file() and source.suffix.lower() not in VIDEO_SUFFIXES:
        requests = list(_in_csv(source.absolute()))
    else:
        raise InputError(f"{source} is neither a folder of videos nor a CSV of jobs. Give one of the two.")
    if not requests:
        raise InputError(f"{source} holds no videos.")
    if not any({"length", "speed"} & {*shared, *own} for *_, own in requests):
        raise InputError("Give --length or --speed, or a column of that name.")

    jobs = []
    for (name, video, _, own), output in zip(requests, _outputs(requests, folder.absolute()), strict=True):
        set_aside = [option for group in _ALTERNATIVES if own.keys() & group for option in group]
        inherited = {option: given for option, given in shared.items() if option not in set_aside}
        jobs.append(Job(name, video, output, inherited | own | {"device": device}))
    return jobs


def _in_folder(folder: Path, has_text: bool) -> Iterator[Request]:
    for video in walk(folder):
        # What has a receipt is the result of a batch.
        if video.suffix.lower() in VIDEO_SUFFIXES and not receipt_of(video).exists():
            beside = [video.with_suffix(suffix) for suffix in (".txt", ".md") if not has_text]
            text_file = next(filter(Path.is_file, beside), None)
            yield str(video.relative_to(folder)), video, "", {"text_file": text_file} if text_file else {}


def _in_csv(path: Path) -> Iterator[Request]:
    for line, row in read_csv(path):
        given = {name.replace("-", "_").replace(" ", "_"): cell for name, cell in row.items() if cell}
        for column in given.keys() - _COLUMNS:
            raise InputError(f"{path} has a column {column!r}. The columns are {', '.join(_COLUMNS)}.")
        if "video" not in given:
            raise InputError(f"{path}, line {line}: there is no video. Name one in the column `video`.")
        name, output = given.pop("video"), given.pop("output", "")
        yield name, path.parent / Path(name).expanduser(), output, _with_paths(given, path.parent)


def _with_paths(options: Mapping[str, str], base: Path) -> Options:
    files = {name: base / Path(options[name]).expanduser() for name in FILE_OPTIONS if name in options}
    return {**options, **files}


def _outputs(requests: list[Request], folder: Path) -> Iterator[Path]:
    """A result of its own for each job, under `folder`, and never in the place of a job's video."""

    def identity(path: Path) -> str:
        return str(path.resolve()).casefold()  # Many file systems ignore case.

    taken = {identity(video) for _, video, _, _ in requests}
    for chosen in filter(None, (chosen for _, _, chosen, _ in requests)):
        if not (folder / chosen).resolve().is_relative_to(folder.resolve()):
            raise InputError(f"The output {chosen} lies outside {folder}. Give a name inside that folder.")
        if identity(folder / chosen) in taken:
            raise InputError(f"The output {chosen} is also another job's output or video. Give another name.")
        taken.add(identity(folder / chosen))
    for name, video, chosen, _ in requests:
        if chosen:
            yield folder / chosen
            continue
        below = Path(name).parent
        place = folder if below.is_absolute() or {"..", "~"} & set(below.parts) else folder / below
        names = (f"{video.stem}-short{f'-{number}' if number > 1 else ''}.mp4" for number in count(1))
        output = next(place / name for name in names if identity(place / name) not in taken)
        taken.add(identity(output))
        yield output
