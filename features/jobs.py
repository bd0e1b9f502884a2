"""One video to shorten, with a receipt beside the result so that it is done once."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import astuple, dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import textlapse
from textlapse.errors import InputError
from textlapse.extract.cache import content_digest
from textlapse.extract.folders import digest_of_json
from textlapse.files import atomic
from textlapse.plans import Segment

FILE_OPTIONS = ("text_file", "posts", "weights")
_VERSION = version("textlapse")


@dataclass(frozen=True)
class Outcome:
    length_s: float
    steps: int
    found: int


@dataclass(frozen=True)
class Job:
    name: str
    video: Path
    output: Path
    options: Mapping[str, Any]
    """For `textlapse.make`. A Path among them counts by its content."""
    code: str = _VERSION
    """Stands for the code that does the job: a result made by other code is made again."""

    def done(self) -> Outcome | None:
        """The outcome of an earlier run, if its inputs and its result are unchanged."""
        with suppress(OSError, ValueError, KeyError, InputError):
            receipt = json.loads(receipt_of(self.output).read_text())
            if (receipt["inputs"], receipt["output"]) == (self._inputs(), content_digest(self.output)):
                return Outcome(**receipt["outcome"])
        return None

    def run(self, overwrite: bool = False) -> Outcome:
        receipt = receipt_of(self.output)
        if self.output.exists() and not overwrite and not self._made_the_output():
            raise InputError(f"{self.output} exists, and no batch made it. Move it, or give --overwrite.")
        inputs = self._inputs()
        receipt.parent.mkdir(parents=True, exist_ok=True)
        earlier = receipt.read_bytes() if receipt.exists() else None
        # An empty receipt claims the name, in case this process dies just after the video is in place.
        receipt.write_bytes(b"")
        try:
            plan = textlapse.make(self.video, self.output, overwrite=True, **self.options)
        except BaseException:
            if earlier is None:
                receipt.unlink()
            else:
                receipt.write_bytes(earlier)
            raise
        outcome = Outcome(plan.length_s, len(plan.steps), sum(step.found for step in plan.steps))
        record = {
            "inputs": inputs,
            "output": content_digest(self.output),
            "outcome": vars(outcome),
            "segments": [astuple(segment) for segment in plan.segments],
        }
        with atomic(receipt) as partial:
            partial.write_text(json.dumps(record))
        return outcome

    def segments(self) -> list[Segment]:
        """Of the plan that the result was made from."""
        return [Segment(*segment) for segment in json.loads(receipt_of(self.output).read_text())["segments"]]

    def _made_the_output(self) -> bool:
        """Not so if someone has edited the result since, or put another file in its place."""
        with suppress(OSError, ValueError, KeyError, InputError):
            receipt = receipt_of(self.output).read_text()
            return not receipt or json.loads(receipt)["output"] == content_digest(self.output)
        return False

    def _inputs(self) -> str:
        given = {"video": self.video, "code": self.code, **self.options}
        return digest_of_json({name: _by_content(value) for name, value in given.items()})


def receipt_of(output: Path) -> Path:
    return output.parent / ".receipts" / output.name


def _by_content(value: Any) -> Any:
    if not isinstance(value, Path):
        return value
    if value.is_dir():
        return {path.name: _by_content(path) for path in value.iterdir()}
    return content_digest(value)
