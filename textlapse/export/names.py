"""What an output is called when the user does not name it."""

import os
from collections.abc import Sequence
from pathlib import Path

from textlapse.video.gathering import playing_order


def default_output(videos: Sequence[Path], ending: str = "short.mp4") -> Path:
    """In the current folder, named after the file or the folder that plays first."""
    first = playing_order(videos)[0]
    # The full path has a name for "." and "..". A drive's root has none.
    name = Path(os.path.abspath(first)).name if os.path.isdir(first) else first.stem  # noqa: PTH100, PTH112
    return Path(f"{name or 'textlapse'}-{ending}")


def default_rendering(sources: Sequence[Path], plan_file: Path | None) -> Path:
    """Named after the first video, or after its folder if the plan is."""
    named = (f.name for f in sources[0].parents if plan_file and plan_file.name == f"{f.name}-plan.json")
    return Path(f"{next(named, sources[0].stem)}-short.mp4")
