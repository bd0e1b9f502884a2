"""Evidence from the pictures.

With n_j(t) the cosine between neutral prompt j and the picture at t, and u their standard deviation over j,

    likeness_k(t) = cos(step k, t) / u - log mean_j exp(n_j(t) / u).

So a picture that suits every description says little by suiting a step, and no model's scale remains.
"""

import numpy as np

from textlapse.core.arrays import Floats
from textlapse.core.spans import sample_edges_s
from textlapse.score.locate.grid import Grid, Rivals
from textlapse.score.locate.inputs import Pictures, best_sentence
from textlapse.score.locate.numerics import below_best, blurred, centred, expit
from textlapse.score.scenes import linked_mean, linked_sum

_SCENE_CELLS = 5


class Seen:
    """The features that come from the pictures."""

    def __init__(self, pictures: Pictures, grid: Grid) -> None:
        edges_s = sample_edges_s(pictures.embeddings.time_s, grid.duration_s)
        frames = grid.average(pictures.embeddings.vectors.T, edges_s)
        frames /= np.linalg.norm(frames, axis=0)
        neutral = pictures.neutral @ frames
        unit = float(neutral.std(axis=0).mean())
        neutral /= unit
        level = neutral.max(axis=0) + np.log(np.exp(neutral - neutral.max(axis=0)).mean(axis=0))
        neutral -= level

        self._apart = centred(frames)
        self._variety = float(np.square(self._apart).sum(axis=0).mean()) + unit / 2
        """The mean cosine distance between two cells, with a floor, so that a still view's noise is none."""
        distances = [
            np.square(frames[:, lag:] - frames[:, :-lag]).sum(axis=0) / (2 * self._variety)
            for lag in range(1, _SCENE_CELLS + 1)
        ]
        self._links = [np.exp(-2 * distance) for distance in distances]
        scene_cells = linked_sum(np.ones(grid.cells, np.float32), self._links)

        self._likeness = np.empty((len(pictures.steps), grid.cells), np.float32)
        self._contrast = np.empty_like(self._likeness)
        for rows in grid.blocks(len(pictures.steps)):
            # A step of several sentences is on screen when any of them is.
            cosine = best_sentence(pictures.steps[rows], frames)
            if pictures.correction is not None:
                cosine += grid.average(pictures.correction[rows], edges_s)
            self._likeness[rows] = cosine / unit - level
            self._contrast[rows] = centred(self._pooled(self._likeness[rows] + centred(level) / 3))
        self._rivals = Rivals(self._contrast)

        self._top = self._in_scene(neutral.max(axis=0))
        self._card = (pictures.cards @ frames).max(axis=0) / unit - level - neutral.max(axis=0)
        self._chance = float(np.median(self._in_scene(neutral).max(axis=1)))
        """The more varied a recording, the better any sentence matches some part of it."""
        kinship = np.stack([(pictures.neutral @ step.T).mean(axis=1) for step in pictures.steps])
        self._generic = kinship.mean(axis=1), kinship.max(axis=1)
        self._log_variety = np.log(self._variety / unit)
        change = np.sqrt(np.pad(distances[0], 1, mode="edge"))
        self._shared = [change[:-1], change[1:], scene_cells, centred(level), self._top, self._card]
        # A cut is a change on one side of a cell only, and an action on both.
        action = np.minimum(change[:-1], change[1:])
        self._shared += [blurred(centred(action), 2) / (action.mean() + 0.1), centred(self._top)]
        changing = (change[:-1] ** 4 + change[1:] ** 4) + 1e-3
        self.pace = (1 + changing / changing.mean()) / 2
        """How far each cell moves the recording on: half by the clock, half by the change in the picture."""

    def channels(self, rows: slice) -> list[Floats]:
        """Each broadcasts to (step, cell)."""
        likeness, contrast = self._likeness[rows], self._contrast[rows]
        spread = np.hypot(contrast.std(axis=1, keepdims=True), 0.2)
        # Pseudo-relevance feedback: how like the step's best pictures each picture is.
        weight = np.exp(3 * below_best(contrast) / spread)
        look = (weight / weight.sum(axis=1, keepdims=True)) @ self._apart.T
        kindred = look @ self._apart / (np.square(look).sum(axis=1, keepdims=True) + self._variety / 4)
        own = [likeness, centred(likeness), contrast, contrast / spread, below_best(contrast), kindred]
        return [*own, self._rivals.lead(contrast), *self._shared, np.array(self._log_variety)]

    def summary(self, rows: slice) -> list[Floats]:
        """Each broadcasts to (step,), and does not depend on the other steps."""
        scene = self._in_scene(self._likeness[rows])
        pooled = self._contrast[rows] + scene.mean(axis=1, keepdims=True)
        return [
            scene.max(axis=1),
            (scene - self._top).max(axis=1),
            pooled.max(axis=1),
            *np.quantile(scene, [0.5, 0.9], axis=1),
            scene.std(axis=1),
            (pooled - 3 * expit(self._card)).max(axis=1),
            *(generic[rows] for generic in self._generic),
            np.array(self._chance),
            np.array(self._log_variety),
        ]

    def _pooled(self, likeness: Floats) -> Floats:
        """Leaning to a scene's better cells: a subject is seldom in view throughout."""
        return np.log(self._in_scene(np.exp(likeness)))

    def _in_scene(self, values: Floats) -> Floats:
        """A bilateral filter: the mean over nearby cells, as far as they look alike."""
        return linked_mean(values, self._links)
