"""A Plan as a JSON file that people can read and edit. docs/reference/plan-file.md has the format."""

import json
import math
import mimetypes
import os
import re
from dataclasses import asdict, fields, replace
from pathlib import Path
from typing import Any

import jsonc
import msgspec

from textlapse.core.plan import SHORTEST_RESULT_S, Plan, Segment, Step
from textlapse.errors import InputError
from textlapse.storage.files import atomic
from textlapse.storage.outputs import check_output
from textlapse.storage.text_files import read_text

VERSION = 1
_LARGEST_BYTES = 256 * 2**20
_ONE_A_LINE = ("segments", "steps", "subtitles", "fingerprints")
_KEYS = {field.name for record in (Plan, Segment, Step) for field in fields(record)}
_HINTS = (
    (r"[\u2018\u2019\u201c-\u201e']", 'quotes must be straight and double, like "these"'),
    (r"\\", "write a path with / in place of each backslash"),
    (r":\d", "write times in seconds"),
)


def write_plan(plan: Plan, path: str | os.PathLike[str]) -> None:
    """Replace `path`. Sources at or below its folder are named relative to it, so both can move together."""
    check_plan(plan)
    check_output(Path(path), [Path(path).suffix.lower()], plan.sources, overwrite=True)
    folder = Path(path).absolute().parent
    sources = [source.absolute() for source in plan.sources]
    names = [(s.relative_to(folder) if s.is_relative_to(folder) else s).as_posix() for s in sources]
    document = {"version": VERSION, **asdict(plan), "sources": names}
    listed = (*_ONE_A_LINE, "sources") if len(names) > 1 else _ONE_A_LINE
    entries = ",\n".join(f' "{key}": {_layout(value, key in listed)}' for key, value in document.items())
    with atomic(Path(path)) as partial:
        # File names that are not UTF-8 come out as JSON escapes, and read back as they were.
        partial.write_text(f"{{\n{entries}\n}}\n", encoding="utf-8", errors="backslashreplace")


def read_plan(path: str | os.PathLike[str]) -> Plan:
    """Read and validate a plan. Keys that this release does not know are ignored."""
    path = Path(path)
    if (mimetypes.guess_type(path.name)[0] or "").startswith("video/"):
        raise InputError(f"{path} is a video, not a plan. Shorten it with `textlapse make`.")
    text = read_text(path, _LARGEST_BYTES)
    try:
        document = _parsed(text)
        _check_version(document)
        plan = msgspec.convert(document, Plan, strict=False, dec_hook=lambda _, name: Path(name))
        check_plan(plan)
    except (msgspec.ValidationError, InputError) as error:
        raise InputError(f"{path}: {str(error).rstrip('.')}. Correct it, or make the plan again.") from error
    sources = tuple(path.absolute().parent / source for source in plan.sources)
    # "clips\new.mp4" is valid JSON, with a line end in it.
    if misread := next((s for s in sources if re.search(r"[\b\f\n\r\t]", str(s)) and not s.exists()), None):
        raise InputError(
            f"{path}: there is no {str(misread)!r}. Write a path with / in place of each backslash."
        )
    return replace(plan, sources=sources)


def check_plan(plan: Plan) -> None:
    """Raise InputError unless the plan makes sense by itself. Places are named as in the file."""
    if not plan.sources or not plan.segments:
        raise InputError("A plan needs at least one source and one segment.")
    # Of the surrogates, only those that stand for a byte can be in a file's name.
    if any(re.search("[\0\ud800-\udc7f\udd00-\udfff]", str(source)) for source in plan.sources):
        raise InputError("A source's name holds a character that no file name can, such as NUL.")
    reached = 0.0
    for index, segment in enumerate(plan.segments):
        place = f"segments[{index}]"
        if not 0 < segment.speed < math.inf:
            raise InputError(f"{place} has speed {segment.speed:g}, which is not a number above zero.")
        if not 0 <= segment.start < segment.end < math.inf:
            raise InputError(
                f"{place} runs from {segment.start:g} to {segment.end:g}, not forward from 0 on."
            )
        # The slack forgives another program's rounding.
        if segment.start < reached - 1e-6:
            raise InputError(
                f"{place} starts at {segment.start:g}, before the one before ends at {reached:g}."
            )
        reached = segment.end
    if plan.length_s < SHORTEST_RESULT_S:
        raise InputError("The segments add up to no length.")
    for index, step in enumerate(plan.steps):
        for kind, spans in (("span", step.spans), ("candidate", step.candidates)):
            if not all(0 <= start <= end < math.inf for start, end in spans):
                raise InputError(f"steps[{index}] has a {kind} that does not run forward from 0 on.")
        if step.confidence is not None and not 0 <= step.confidence <= 1:
            raise InputError(f"steps[{index}] has confidence {step.confidence:g}, which is not from 0 to 1.")
    for index, cue in enumerate(plan.subtitles or ()):
        if not 0 <= cue.start <= cue.end < math.inf:
            raise InputError(f"subtitles[{index}] does not run forward from 0 on.")
    if len(plan.relevance.time_s) != len(plan.relevance.score):
        raise InputError("The relevance has different numbers of times and scores.")


def _parsed(text: str) -> Any:
    try:
        return jsonc.loads(text, object_pairs_hook=_each_key_once)
    except json.JSONDecodeError as error:
        # Comments are gone from the parser's text, so its line numbers are not the file's.
        near = " ".join(error.doc[max(error.pos - 40, 0) : error.pos + 20].split())
        hint = next((hint for signs, hint in _HINTS if re.match(signs, error.doc[error.pos :])), error.msg)
        raise InputError(f"This is not valid JSON near `{near}`: {hint}") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"This is not valid JSON: {error}") from error


def _each_key_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """Two segments with no braces between them would be read as the second alone."""
    entry: dict[str, Any] = {}
    for key, value in pairs:
        if key in _KEYS and key in entry and entry[key] != value:
            raise InputError(
                f'"{key}" is given twice in one pair of braces: {entry[key]!r:.40}, {value!r:.40}'
            )
        entry[key] = value
    return entry


def _check_version(document: Any) -> None:
    if not isinstance(document, dict) or "version" not in document:
        raise InputError('This is not a plan: it has no "version".')
    if document["version"] not in (VERSION, str(VERSION)):
        raise InputError(
            f"The plan has version {document['version']!r}, and this textlapse reads version {VERSION}. "
            "A newer plan needs a newer textlapse."
        )


def _layout(value: Any, one_a_line: bool) -> str:
    if one_a_line and value:
        return "[\n" + ",\n".join(f"  {_layout(item, False)}" for item in value) + "\n ]"
    # A plan's own methods give NumPy's numbers, and people build segments from them.
    return json.dumps(value, ensure_ascii=False, allow_nan=False, default=lambda number: number.tolist())
