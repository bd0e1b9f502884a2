"""Where a skim may cut, and moving its cuts until the length is exact."""

from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

from textlapse.core.arrays import Floats
from textlapse.core.spans import Span, union


class Unbroken:
    """Stretches not to cut inside. Each method gives a time at which a cut is allowed."""

    def __init__(self, spans: Sequence[Span] = ()) -> None:
        # Stretches that only touch leave a place to cut between them.
        self._spans = union([(start_s, float(np.nextafter(end_s, -np.inf))) for start_s, end_s in spans])

    @property
    def spans(self) -> list[Span]:
        """In order and without overlap."""
        return [(start_s, float(np.nextafter(end_s, np.inf))) for start_s, end_s in self._spans]

    def previous(self, time_s: float) -> float:
        """The latest at or before `time_s`."""
        return self._around(time_s)[0]

    def next(self, time_s: float) -> float:
        """The earliest at or after `time_s`."""
        return self._around(time_s)[1]

    def nearest(self, time_s: float) -> float:
        """The nearest to `time_s`."""
        return min(self._around(time_s), key=lambda edge_s: abs(edge_s - time_s))

    def _around(self, time_s: float) -> Span:
        place = bisect_left(self._spans, (time_s,)) - 1
        if place < 0 or time_s >= self._spans[place][1]:
            return time_s, time_s
        return self._spans[place][0], float(np.nextafter(self._spans[place][1], np.inf))


def trimmed(
    parts_s: Floats, cores_s: Floats, value: Floats, length_s: float, duration_s: float, unbroken: Unbroken
) -> list[Span]:
    """Shorten or lengthen the parts until they last `length_s`.

    Each array has a row for a part, and columns for its start and its end. Shortening takes from the ends
    of least `value` and spares the cores while it can; lengthening adds to those of most.
    """
    edges_s = parts_s.ravel().copy()
    inward = np.tile([1, -1], len(parts_s))
    excess_s = float(-(edges_s @ inward) - length_s)
    # Of a piece's two ends the later moves first, which leaves its start on the keyframe.
    order = np.lexsort((inward, value.ravel() * np.sign(excess_s))).tolist()
    if excess_s > 0:
        cores = np.clip(cores_s, parts_s[:, :1], parts_s[:, 1:])
        # The last resort, for an output shorter than a core, closes in on the cores' middles.
        limits_s = [cores.ravel(), cores.mean(axis=1).repeat(2)]
    else:
        middles_s = (edges_s[1:-1:2] + edges_s[2::2]) / 2
        limits_s = [np.concatenate([[0.0], middles_s.repeat(2), [duration_s]])]

    for limit_s in limits_s:
        for allowed in (unbroken, Unbroken()):
            for edge in order:
                now_s = edges_s[edge]
                aim_s = np.clip(now_s + inward[edge] * excess_s, *sorted((now_s, limit_s[edge])))
                stop_s = (
                    max(allowed.previous(aim_s), now_s) if aim_s > now_s else min(allowed.next(aim_s), now_s)
                )
                excess_s -= inward[edge] * (stop_s - now_s)
                edges_s[edge] = stop_s
    parts = edges_s.round(6).reshape(-1, 2).tolist()
    return union([(start_s, end_s) for start_s, end_s in parts if end_s > start_s])
