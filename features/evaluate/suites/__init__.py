"""One module for each table of results that `evaluate.suites` in params.yaml can name."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from features import plugins
from features.evaluate.statistics import Measure
from features.evaluate.stored import StoredJob
from features.settings import Settings
from features.store import Store
from textlapse.video import Source, probe

Row = dict[str, str | float]
"""`benchmark`, `method`, `video`, and any numbers."""


@dataclass(frozen=True)
class Run:
    store: Store
    device: str
    seed: int

    def job(self, videos: Sequence[str], **request: Any) -> StoredJob:
        """A job over stored videos that play one after another. `request` sets its other fields."""
        return StoredJob(store=self.store, videos=tuple(videos), device=self.device, **request)

    def sources(self, videos: Sequence[str]) -> tuple[Source, ...]:
        """The videos' files, for a job's `recording`."""
        return tuple(probe(self.store.file(video).path) for video in videos)


class Suite(Protocol):
    """What such a module defines."""

    TITLE: str
    NOTES: str
    """Markdown for under the table: what the measures mean."""
    PUBLISHED: str
    """Markdown: published figures, and how their data and models differ. A sample's report leaves it out."""
    BASELINE: str
    MEASURES: Sequence[Measure]
    """The first is the headline, which is plotted."""
    Options: type[Settings]
    """Its group of parameters."""

    def cases(self, run: Run, options: Any) -> Iterable[Any]:
        """Small records with a `name`. Each becomes a task. There are none where the data is absent."""

    def measure(self, case: Any, run: Run, options: Any) -> list[Row]:
        """The rows of every method for one case."""


def suite(name: str) -> Suite:
    """The module that params.yaml names."""
    module: Suite = plugins.load(__name__, name)
    return module
