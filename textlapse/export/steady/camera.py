"""A smooth path for a window that moves inside the frames of one shot.

A window is a homography from the output to the source, in the picture's own measure, and is held as its
difference from the identity along the eight MOVES. What the viewer sees between two frames is then, nearly,
the camera's motion plus the first window less the second, and "the window's corners are inside the frame" is
exactly linear. So the steadiest path without a black border is a least-squares problem with inequalities.
"""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import cho_solve, cholesky, solve_triangular
from scipy.optimize import nnls

from textlapse.relevance import Floats

MOST_ZOOM = 1.195

MOVES = np.array(
    [
        [[0, 0, 1], [0, 0, 0], [0, 0, 0]],  # right
        [[0, 0, 0], [0, 0, 1], [0, 0, 0]],  # down
        [[0, -1, 0], [1, 0, 0], [0, 0, 0]],  # roll
        [[1, 0, 0], [0, 1, 0], [0, 0, 0]],  # size
        [[1, 0, 0], [0, -1, 0], [0, 0, 0]],  # stretch
        [[0, 1, 0], [1, 0, 0], [0, 0, 0]],  # shear
        [[0, 0, 0], [0, 0, 0], [1, 0, 0]],  # keystone, sideways
        [[0, 0, 0], [0, 0, 0], [0, 1, 0]],  # keystone, upright
    ],
    float,
)
_SIZE = 3
# What each move costs: as motion seen, as a change in that motion, and as a departure from the plain
# picture. Travelling forward makes the picture grow and lean steadily, and that is no fault.
_MOTION = np.array([1, 1, 0.6, 0, 0, 0, 0, 0])
_JERK = np.array([2, 2, 1.5, 1, 1, 1, 0.6, 0.6])
_DEPARTURE = np.array([0.02, 0.02, 0.06, 0.5, 0.4, 0.4, 0.2, 0.2])

_UNSEEN_SHAKE = 0.001
_CROP_PER_SHAKE = 20.0
_RELEASE_PER_FRAME = 0.002
"""How fast a zoom that is no longer needed may be let out."""
SLACK = 1e-4
"""Room for rounding, without which a window of full size has no solution."""


def windows(links: Sequence[Floats], settled: Floats, corner: Floats) -> Floats:
    """A window for each frame after the `settled` ones, which are shown already.

    `links` are the homographies from each frame to the next, from the first settled frame on. `corner` is
    the frame's lower right one.
    """
    count, fixed = len(links) + 1, settled.size
    motion = np.array([_as_moves(link) for link in links]).reshape(-1, len(MOVES))
    crop = np.full(count - len(settled), _crop(motion))
    if len(settled):
        crop = np.maximum(crop, -settled[-1, _SIZE] - _RELEASE_PER_FRAME * np.arange(1, len(crop) + 1))
    if crop.max() < 3 * SLACK:
        return np.zeros((len(crop), len(MOVES)))
    resting = np.zeros((count, len(MOVES)))
    resting[len(settled) :, _SIZE] = -crop

    # Each row is a linear form in all the windows and, in its last column, a constant.
    own = np.eye(resting.size, resting.size + 1).reshape(count, len(MOVES), -1)
    seen = own[:-1] - own[1:]
    seen[..., -1] = motion
    for number, link in enumerate(links):
        # Off the centre, a window sees the picture's growth as a drift.
        slope = link[:2, :2] - np.outer(link[:2, 2], link[2, :2])
        seen[number, :2] += (slope - np.eye(2)) @ own[number, :2]
    own[..., -1] = -resting
    parts = (_MOTION, seen), (_JERK, np.diff(seen, axis=0)), (_DEPARTURE, own)
    rows = np.concatenate([weight[:, None] * part for weight, part in parts]).reshape(-1, resting.size + 1)
    rows = rows[rows.any(axis=1)]
    constant = rows[:, -1] + rows[:, :fixed] @ settled.ravel()

    overhangs = _overhangs(corner)
    forms = np.kron(np.eye(len(crop)), np.r_[overhangs, -np.eye(len(MOVES))[[_SIZE]]])
    limits = np.c_[np.full((len(crop), len(overhangs)), SLACK), crop].ravel()
    return _least_squares(rows[:, fixed:-1], -constant, forms, limits).reshape(-1, len(MOVES))


def as_homography(window: Floats) -> Floats:
    return np.asarray(np.eye(3) + np.tensordot(window, MOVES, 1))


def _as_moves(homography: Floats) -> Floats:
    return np.asarray(np.tensordot(MOVES, homography - np.eye(3)) / np.sum(MOVES**2, axis=(1, 2)))


def _crop(motion: Floats) -> float:
    """The share of the frame's width to give up: none for a camera that stands still or pans smoothly."""
    if len(motion) < 2:
        return 0.0
    shake = np.quantile(np.linalg.norm(np.diff(motion[:, :_SIZE], axis=0), axis=1), 0.7, method="lower")
    return float(np.clip(_CROP_PER_SHAKE * (shake - _UNSEEN_SHAKE), 0, 1 - 1 / MOST_ZOOM))


def _overhangs(corner: Floats) -> Floats:
    """Linear forms for how far each corner of a window is beyond each of the two sides near it."""
    return np.array(
        [
            MOVES @ np.append(signs * corner, 1) @ side
            for signs in np.array([(1, 1), (1, -1), (-1, 1), (-1, -1)])
            for side in np.c_[np.diag(signs), -corner]
        ]
    )


def _least_squares(rows: Floats, wanted: Floats, forms: Floats, limits: Floats) -> Floats:
    """The x with `forms @ x <= limits` and the least `|rows @ x - wanted|`, by way of its non-negative dual."""
    root = cholesky(rows.T @ rows)
    free = cho_solve((root, False), rows.T @ wanted)
    dual = np.vstack([-solve_triangular(root, forms.T, trans="T"), forms @ free - limits])
    aim = np.eye(len(dual))[-1]
    miss = dual @ nnls(dual, aim, maxiter=20 * len(forms))[0] - aim
    return np.asarray(free - solve_triangular(root, miss[:-1] / miss[-1]))
