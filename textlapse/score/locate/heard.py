"""Evidence from the narration: what it means, and which of a step's words it uses.

A word that is said in d of N lines has the inverse document frequency log((N + 1) / (d + 1)). A step's
overlap with a stretch of speech is the share of its words' total that is said there.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from textlapse.core.arrays import Floats
from textlapse.core.transcript import Cue
from textlapse.score.locate.grid import Grid, Rivals
from textlapse.score.locate.inputs import Speech, best_sentence, running_on
from textlapse.score.locate.numerics import below_best, blurred, centred, dilated, trailed

CHANNELS = 27
SUMMARIES = 9
# Chinese and Japanese have no spaces, and about two characters to a word.
_WORD = re.compile(r"[\u3040-\u9fff]{1,2}|[^\W\u3040-\u9fff]+")
_STEM_LETTERS = 5


def stems(text: str) -> list[str]:
    """Cut short, the forms of a word mostly meet, in any language that inflects its endings."""
    return [re.sub(r"(?<=...)(?:ing|e?d|e?s|e)$", "", word)[:_STEM_LETTERS] for word in words(text)]


def words(text: str) -> list[str]:
    """In lower case, without punctuation."""
    return _WORD.findall(text.casefold())


class Heard:
    """The features that come from the narration."""

    def __init__(self, steps: Sequence[str], speech: Speech, grid: Grid) -> None:
        lines, joined = speech.lines, np.array(running_on(speech.lines), dtype=int)
        edges_s = np.maximum.accumulate([0, *(at_s for line in lines for at_s in (line.start, line.end))])

        def on_grid(by_line: Floats) -> Floats:
            with_pauses = np.zeros((*by_line.shape[:-1], len(edges_s)), np.float32)
            with_pauses[..., 1::2] = by_line
            return grid.average(with_pauses, edges_s)

        self._speaking = on_grid(np.ones(len(lines)))
        self._talk = on_grid(centred(speech.talk @ speech.passages[: len(lines)].T))
        # What is kept by step and cell has half precision, to save memory on long recordings.
        self._similarity = np.empty((len(steps), grid.cells), np.float16)
        """The cosine of the line being said, less the step's usual one."""
        self._cosines = np.empty((5, len(steps)), np.float32)
        for rows in grid.blocks(len(steps)):
            cosine, pairs = np.split(best_sentence(speech.steps[rows], speech.passages.T), [len(lines)], 1)
            for half in (joined, joined + 1):
                cosine[:, half] = np.maximum(cosine[:, half], pairs)
            # The padding keeps a lone sentence from being its own median.
            ranked = np.sort(np.pad(cosine, ((0, 0), (0, 3))))
            usual = np.median(ranked, axis=1)
            self._cosines[:, rows] = ranked[:, -1], ranked[:, -3], usual, ranked.std(axis=1), cosine.mean(1)
            self._similarity[rows] = on_grid(cosine - usual[:, None])

        self._same_language = np.array(float(speech.same_language))
        self._overlap, self._telling, self._opening = np.zeros((3, *self._similarity.shape), np.float16)
        """Of all its words; of those that the other steps lack; and of its first, which is often the verb."""
        self._ever = np.zeros((2, len(steps)), np.float32)
        if speech.same_language:
            self._match_words(steps, lines, grid)
        self._rivals = Rivals(self._similarity), Rivals(self._overlap)
        self._whole = [values.mean(axis=0, dtype=np.float32) for values in (self._similarity, self._overlap)]

    def channels(self, rows: slice) -> list[Floats]:
        """Each broadcasts to (step, cell)."""
        stored = self._similarity, self._overlap, self._telling, self._opening
        meaning, overlap, telling, opening = (values[rows].astype(np.float32) for values in stored)
        best, _, usual, spread, _ = self._cosines[:, rows, None]
        standard = meaning / (spread + 1e-3)
        leads = self._rivals[0].lead(meaning), self._rivals[1].lead(overlap)
        return [
            *(meaning, standard, below_best(blurred(meaning, 2)), overlap, below_best(overlap), *leads),
            # The doing follows the telling.
            *(centred(trailed(values, 8)) for values in (standard, overlap, leads[0])),
            *(telling, blurred(telling, 3), opening),
            *(blurred(opening, 2) * blurred(telling, 2), *self._whole, *self._talk),
            *(best, usual, self._cosines[0].mean(), self._ever[1].mean()),
            *(self._speaking, self._same_language),
        ]

    def summary(self, rows: slice) -> list[Floats]:
        """Each broadcasts to (step,), and does not depend on the other steps."""
        return [*self._cosines[:, rows], *self._ever[:, rows], self._speaking.mean(), self._same_language]

    def _match_words(self, steps: Sequence[str], lines: Sequence[Cue], grid: Grid) -> None:
        said: dict[str, list[tuple[int, int]]] = defaultdict(list)
        for index, line in enumerate(lines):
            heard = stems(line.text)
            for place, stem in enumerate(heard):
                at_s = line.start + (line.end - line.start) * (place + 0.5) / len(heard)
                said[stem].append((index, min(int(at_s / grid.cell_s), grid.cells - 1)))
        texts = [list(dict.fromkeys(stems(text))) or [""] for text in steps]
        uses = Counter(stem for text in texts for stem in text)
        for step, text in enumerate(texts):
            own = [said[stem] for stem in text]
            rarity = np.log((len(lines) + 1) / (1 + np.array([len(dict(places)) for places in own])))
            share = rarity / max(rarity.sum(), 1.0)
            marks = np.zeros((len(own), grid.cells), np.float32)
            for row, places in zip(marks, own, strict=True):
                row[[cell for _, cell in places]] = 1
            near = dilated(marks, 1)
            self._overlap[step], self._opening[step] = (
                share @ near,
                near[0] * rarity[0] / rarity.max(initial=1),
            )
            # A word that is said once, and belongs to one step, gives that step all of its vote.
            self._telling[step] = (
                np.array([1 / (uses[s] * max(len(said[s]), 1)) for s in text]) ** 0.75 @ near
            )
            self._ever[:, step] = share @ marks.max(axis=1), (share @ dilated(marks, 4)).max()
