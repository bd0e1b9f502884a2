"""A folder of videos, or a CSV, into jobs."""

import os
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from mimetypes import MimeTypes
from pathlib import Path

from features.batch.jobs import BatchJob
from features.batch.options import COLUMNS, NUMBERS, Options, alternatives, value_of
from features.batch.receipts import receipt_of
from features.datasets.readers.dataset import VIDEO_SUFFIXES, walk
from features.datasets.readers.sheets import may_be_misread, read_csv
from textlapse import methods
from textlapse.errors import InputError
from textlapse.export.names import default_output
from textlapse.export.writers import SUFFIXES
from textlapse.video.footage import is_result

_COLUMNS = ("video", "output", *COLUMNS)
# Any other column is refused, since a misspelt one would change the results unseen.
_NOTES = re.compile(r"(?:note|comment|remark).*")
# The label of a row of sums, as spreadsheets write it in several languages.
_TOTAL = re.compile(
    r"(?:grand |sub-? ?)?(?:tota(?:ls?|le|al|lt)(?: g[eé]n[eé]ral| geral)?|sum(?:me|ma|a)?|som(?:me|a|ma)?"
    r"|gesamt\w*|ergebnis|razem|итого|合[計计]|[总総][计計]|集計)\W*",
    re.IGNORECASE,
)
# An output that ends in one of these is written so, or refused. Other endings, as of "day 1.5", are names.
_FORMATS = {*SUFFIXES, *VIDEO_SUFFIXES, *(suffix for suffix in MimeTypes().types_map[True] if suffix[3:])}
_TEXTS, _LENGTHS = alternatives("text"), alternatives("length")


@dataclass
class _Request:
    name: str
    video: Path
    options: Options = field(default_factory=dict)
    output: str = ""
    """The name of the result, if one was chosen."""
    line: int | None = None
    fault: str = ""


def list_jobs(source: Path, folder: Path, shared: Options) -> list[BatchJob]:
    """The jobs of a folder or a CSV. `shared` are the options for the jobs that have none of their own."""
    shared, folder = _located(shared, Path.cwd()), folder.absolute()
    if source.is_dir():
        wants_text = not shared.keys() & _TEXTS and _takes_text(shared.get("scorer"))
        requests = list(_in_folder(source.absolute(), wants_text))
    elif source.is_file() and source.suffix.lower() not in VIDEO_SUFFIXES:
        requests = list(_in_csv(source.absolute()))
    else:
        raise InputError(f"{source} is neither a folder of videos nor a CSV of jobs. Give one of the two.")
    if not requests:
        raise InputError(f"{source} holds no videos.")
    if not any(request.fault or _LENGTHS & {*shared, *request.options} for request in requests):
        raise InputError("Give --length or --speed, or a column of that name.")

    places = _Places(folder, requests)
    jobs = []
    for request in requests:
        options = _inherited(shared, request.options) | request.options
        output = folder / request.output if request.output else places.default_output(request)
        if report := options.pop("report", False):
            page = output.with_suffix(".html") if report is True else folder / report
            if page != output:
                # As a Path it would count as an input.
                options["report"] = str(places.claim(str(page)))
        jobs.append(
            BatchJob(request.name, request.video, output, options, line=request.line, fault=request.fault)
        )
    return jobs


def _inherited(shared: Options, own: Options) -> Options:
    """The command's options, without those that a job's own rule out."""
    set_aside = {other for name in own for other in alternatives(name)}
    scorer, own_scorer = shared.get("scorer"), own.get("scorer")
    if not _takes_text(own_scorer):
        set_aside |= _TEXTS
    is_ruled_out = scorer and (
        own_scorer not in (None, scorer)
        or (own.keys() & _TEXTS and not _takes_text(scorer))
        or ("style" in own and not methods.fits(scorer, own["style"]))
    )
    # Weights are trained for one scorer.
    if is_ruled_out or (own_scorer and not methods.scorer_traits(own_scorer).takes_weights):
        set_aside |= {"scorer", "weights"}
    return {name: value for name, value in shared.items() if name not in set_aside}


def _takes_text(scorer: str | None) -> bool:
    return scorer is None or methods.scorer_traits(scorer).takes_text


def _in_folder(folder: Path, wants_text: bool) -> Iterator[_Request]:
    for video in walk(folder):
        if video.suffix.lower() in VIDEO_SUFFIXES and not (receipt_of(video).exists() or is_result(video)):
            beside = [video.with_suffix(suffix) for suffix in (".txt", ".md", ".TXT") if wants_text]
            text_file = next(filter(Path.is_file, beside), None)
            yield _Request(
                str(video.relative_to(folder)), video, {"text_file": text_file} if text_file else {}
            )


def _in_csv(path: Path) -> Iterator[_Request]:
    sheet = read_csv(path, _COLUMNS)
    mark = sheet.decimal_mark(NUMBERS)
    for line, row in sheet.rows.items():
        given = {name: cell for name, cell in row.items() if cell and not _NOTES.fullmatch(name)}
        for column in given.keys() - _COLUMNS:
            raise InputError(
                f"{path} has a column {column!r}. The columns are {', '.join(_COLUMNS)}, and notes."
            )
        if _is_total(row, path.parent):
            continue
        if "video" not in given:
            raise InputError(f"{path}, line {line}: there is no video. Name one in the column `video`.")
        name = given.pop("video")
        request = _Request(name, _file(Path(name), path.parent), output=given.pop("output", ""), line=line)
        if request.output and Path(request.output).suffix.lower() not in _FORMATS:
            request.output += ".mp4"
        if not name.isascii() and not os.path.exists(request.video):  # noqa: PTH110 (Path may raise)
            request.fault = "There is no such file. If its name is garbled here, save the list as CSV UTF-8."
        try:
            _check_length(given.get("length", ""))
            options = {COLUMNS[column]: value_of(column, cell, mark) for column, cell in given.items()}
            request.options = _located(options, path.parent)
        except InputError as fault:
            request.fault = str(fault)
        yield request


def _is_total(row: dict[str, str], base: Path) -> bool:
    if name := row.get("video"):
        return bool(_TOTAL.fullmatch(name)) and not (base / name).exists()
    return any(map(_TOTAL.fullmatch, row.values()))


def _check_length(cell: str) -> None:
    if may_be_misread(cell):
        first, second = map(int, cell.split(":")[:2])
        raise InputError(
            f"The length {cell} is ambiguous, since a spreadsheet saves {first}:{second:02} that way. "
            f"Write {first}m{second}s or {first}h{second}m."
        )


def _located(options: Options, base: Path) -> Options:
    return {name: _file(value, base) if isinstance(value, Path) else value for name, value in options.items()}


def _file(name: Path, base: Path) -> Path:
    """A list may come from Windows, with backslashes, and files from macOS, with their accents apart."""
    slashed = str(name).replace("\\", "/")
    spellings = (str(name), slashed, *(unicodedata.normalize(form, slashed) for form in ("NFC", "NFD")))
    paths = [base / os.path.expanduser(spelling) for spelling in spellings]  # noqa: PTH111 (Path may raise)
    return next((path for path in paths if os.path.exists(path)), paths[0])  # noqa: PTH110


class _Places:
    """A place of its own for each result, under `folder`, and never that of a job's input."""

    def __init__(self, folder: Path, requests: list[_Request]) -> None:
        self._folder = folder
        inputs = (path for r in requests for path in (r.video, *r.options.values()) if isinstance(path, Path))
        self._taken = set(map(self._identity, inputs))
        for request in requests:
            if request.output:
                self.claim(request.output)

    def claim(self, name: str) -> Path:
        path = self._folder / name
        if not path.resolve().is_relative_to(self._folder.resolve()):
            raise InputError(
                f"The output {name} lies outside {self._folder}. Give a name inside that folder."
            )
        if self._identity(path) in self._taken:
            raise InputError(f"The output {name} is also another job's output or video. Give another name.")
        self._taken.add(self._identity(path))
        return path

    def default_output(self, request: _Request) -> Path:
        below = Path(request.name.replace("\\", "/")).parent
        is_elsewhere = below.is_absolute() or {"..", "~"} & set(below.parts)
        place = self._folder if is_elsewhere else self._folder / below
        stem = default_output([request.video], ending="").name
        names = (f"{stem}short{f'-{n}' if n > 1 else ''}.mp4" for n in count(1))
        output = next(place / name for name in names if self._identity(place / name) not in self._taken)
        self._taken.add(self._identity(output))
        return output

    @staticmethod
    def _identity(path: Path) -> str:
        return str(path.resolve()).casefold()  # Many file systems ignore case.
