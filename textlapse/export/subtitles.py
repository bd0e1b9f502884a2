"""Subtitles retimed for a plan's result, keeping only those that can be heard and read there."""

from collections.abc import Sequence

import numpy as np

from textlapse.core.plan import Plan
from textlapse.core.transcript import Cue
from textlapse.export.labels import label
from textlapse.export.soundtrack import AUDIBLE_SPEEDS

CHARACTERS_PER_S = 25
"""A fast reader's pace."""
SHORTEST_S = 0.8
LONGEST_DELAY_S = 0.5
"""How long a line may wait for the one before it to be read."""
HEARD_SHARE = 0.5
"""Of a line, which must play slowly enough to have sound."""
LONGEST_CUT_S = 0.02
"""Of a line, which may be cut out: enough for rounding, and too little for a word."""


def retimed(plan: Plan, cues: Sequence[Cue], length_s: float) -> list[Cue]:
    """The cues in output seconds, without overlap. One that plays fast is held until it has been read.

    One that is partly cut out is left out, since it would show the words that were cut.
    """
    start, end, speed = np.array([(s.start, s.end, s.speed) for s in plan.segments], float).T
    kept: list[Cue] = []
    read_by_s = 0.0
    for cue in sorted(cues, key=lambda cue: cue.start):
        if not (text := "\n".join(filter(None, map(label, cue.text.splitlines())))):
            continue
        played = slice(np.searchsorted(end, cue.start, "right"), np.searchsorted(start, cue.end))
        lows, highs = np.maximum(start[played], cue.start), np.minimum(end[played], cue.end)
        said_s = cue.end - cue.start
        if said_s - (highs - lows).sum() > LONGEST_CUT_S:
            continue
        heard = speed[played] <= AUDIBLE_SPEEDS[1]
        lows, highs = lows[heard], highs[heard]
        # No line needs longer than it had in the source.
        reading_s = min(max(len(cue.text) / CHARACTERS_PER_S, SHORTEST_S), said_s)
        if not lows.size or (highs - lows).sum() < max(HEARD_SHARE * said_s, reading_s) - 1e-3:
            continue
        due_s, over_s = plan.output_time([lows[0], highs[-1]]).tolist()
        shown_s = max(due_s, read_by_s)
        if shown_s - due_s > LONGEST_DELAY_S or shown_s + reading_s > length_s + 0.1:
            continue
        read_by_s = shown_s + reading_s
        if kept and kept[-1].end > shown_s:
            kept[-1] = Cue(kept[-1].start, shown_s, kept[-1].text)
        kept.append(Cue(shown_s, min(max(over_s, read_by_s), length_s), text))
    return [cue for cue in kept if cue.end - cue.start > 0.002]
