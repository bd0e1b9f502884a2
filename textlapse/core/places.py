"""Times of a recording as the times of its own files."""

import os
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

from textlapse.core.spans import Span
from textlapse.core.times import format_time

# Times are shown to a tenth of a second, so less of a file than half of that is not named.
_SLACK_S = 0.05


class Places:
    """Names a span of the recording by its file and its times there."""

    def __init__(self, videos: Sequence[Path], durations_s: Sequence[float]) -> None:
        self.names = short_names(videos)
        self.starts_s = [0.0, *accumulate(durations_s[:-1])]

    def of(self, span: Span) -> str:
        """`a.mp4 0:03-0:08`, or across files `a.mp4 0:53 to c.mp4 0:08`."""
        first = max(bisect_right(self.starts_s, span[0] + _SLACK_S) - 1, 0)
        last = max(bisect_left(self.starts_s, span[1] - _SLACK_S) - 1, first)
        start = format_time(max(span[0] - self.starts_s[first], 0))
        end = format_time(max(span[1] - self.starts_s[last], 0))
        if first == last:
            return f"{self.names[first]} {start}-{end}"
        return f"{self.names[first]} {start} to {self.names[last]} {end}"


def short_names(videos: Sequence[Path]) -> list[str]:
    """Each file's name, with no more of its folders than tells it from others of that name."""
    paths = [Path(os.path.abspath(video)) for video in videos]  # noqa: PTH100 (it also removes "..")
    namesakes = defaultdict(set)
    for path in paths:
        namesakes[path.name].add(path)
    names = {}
    for group in namesakes.values():
        shared = len(os.path.commonprefix([path.parent.parts for path in group]))  # noqa: RUF071
        own, depth = {path: path.parts[shared:] for path in group}, 1
        while len({parts[-depth:] for parts in own.values()}) < len(group):
            depth += 1
        names.update({path: "/".join(parts[-depth:]) for path, parts in own.items()})
    return [names[path] for path in paths]
