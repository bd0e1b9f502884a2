"""What the sections of the report write with."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from features.batch.jobs import BatchJob
from features.store import Store


@dataclass
class Page:
    store: Store
    examples: list[BatchJob]
    files: list[Path] = field(default_factory=list)
    pictures: dict[str, Path] = field(default_factory=dict)

    @property
    def is_sample(self) -> bool:
        """Whether the corpus is the sample."""
        return bool(self.store.metrics("corpus")["sample"])

    def file(self, name: str) -> Path:
        """The path for one of the report's files, which is then kept."""
        self.store.folder("report").mkdir(parents=True, exist_ok=True)
        self.files.append(self.store.folder("report") / name)
        return self.files[-1]

    def picture(self, name: str, title: str, figure: Figure) -> str:
        """Save `figure` as `name`.png, for the report and the Prefect UI, and return its Markdown."""
        self.pictures[title] = self.file(f"{name}.png")
        figure.savefig(self.pictures[title], dpi=110)
        return f"![{plain(title)}]({name}.png)"


def plain(text: object) -> str:
    """`text` as Markdown that shows it as it is. Names of videos and data sets are anyone's."""
    return re.sub(r"[\\`*\[\]<>|&~$]|\b_|_\b", r"\\\g<0>", " ".join(str(text).split()))


def table(rows: pd.DataFrame) -> str:
    """`rows` as a Markdown table."""
    body = rows.astype(object).fillna("").to_numpy().tolist()
    lines: list[list[Any]] = [list(rows), ["---"] * rows.shape[1], *body]
    return "\n".join(f"| {' | '.join(map(plain, cells))} |" for cells in lines)
