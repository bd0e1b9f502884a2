"""A smooth path for a window that moves inside the frames of one shot.

A window is a homography from the output to the source, in the picture's own measure, and is held as its
difference from the identity along the eight MOVES. What the viewer sees between two frames is where the
camera's motion takes the first window, less the second. That is nearly linear in the windows, and "every
corner is inside the frame" is exactly so, which makes the steadiest path least squares with inequalities.
"""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import cho_solve, cholesky, solve_triangular
from scipy.optimize import nnls
from threadpoolctl import ThreadpoolController

from textlapse.core.arrays import Floats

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
_DEPARTURE = np.array([0.02, 0.02, 0.05, 0.25, 0.3, 0.3, 0.15, 0.15])
# The last four moves undo a rolling shutter and the perspective of a turn. Any more of them is a wobble.
_MOST_DISTORTION = np.array([0.02, 0.02, 0.06, 0.06])
_KEYSTONE_ZOOM = 0.1
"""The most that a unit of keystone shrinks the middle of a window: half of how far off centre it can be."""

_UNSEEN_SHAKE = 0.001
_CROP_PER_SHAKE = 20.0
_RELEASE_PER_FRAME = 0.002
"""How fast a zoom that is no longer needed may be let out."""
SLACK = 1e-4
"""Room for rounding, without which a window of full size has no solution."""


# The matrices are small, and idle BLAS threads would spin on the cores that the encoder needs.
@ThreadpoolController().wrap(limits=1, user_api="blas")  # type: ignore[untyped-decorator]
def windows(links: Sequence[Floats], settled: Floats, corner: Floats) -> Floats:
    """A window for each frame after the `settled` ones, which are shown already.

    `links` are the homographies from each frame to the next, from the first settled frame on. `corner` is
    the frame's lower right one.
    """
    count, fixed = len(links) + 1, settled.size
    motion = _as_moves(np.reshape(links, (-1, 3, 3)) - np.eye(3))
    crop = np.full(count - len(settled), _crop(motion, corner))
    if len(settled):
        crop = np.maximum(crop, -settled[-1, _SIZE] - _RELEASE_PER_FRAME * np.arange(1, len(crop) + 1))
    if crop.max() < 3 * SLACK:
        return np.zeros((len(crop), len(MOVES)))
    resting = np.zeros((count, len(MOVES)))
    resting[len(settled) :, _SIZE] = -crop

    # Each row is a linear form in all the windows and, in its last column, a constant.
    own = np.eye(resting.size, resting.size + 1).reshape(count, len(MOVES), -1)
    seen = -own[1:]
    seen[..., -1] = motion
    for number, link in enumerate(links):
        # Where the link takes each move of the window, with the product's last entry brought back to 1.
        carried = link @ MOVES
        seen[number] += _as_moves(carried - carried[:, 2:, 2:] * link).T @ own[number]
    own[..., -1] = -resting
    jerk = np.diff(seen, axis=0)
    # A larger window makes a turn look slower, so a fast turn is worth some of the room to move in.
    seen[:, :2] -= motion[:, :2, None] * own[1:, None, _SIZE] / (1 + resting[1:, _SIZE, None, None])
    parts = (_MOTION, seen), (_JERK, jerk), (_DEPARTURE, own)
    rows = np.concatenate([weight[:, None] * part for weight, part in parts]).reshape(-1, resting.size + 1)
    rows = rows[rows.any(axis=1)]
    constant = rows[:, -1] + rows[:, :fixed] @ settled.ravel()

    forms, limits = _bounds(corner, crop)
    return _least_squares(rows[:, fixed:-1], -constant, forms, limits).reshape(-1, len(MOVES))


def as_homography(window: Floats) -> Floats:
    """The 3x3 matrix of a window, which is given as an amount of each of MOVES."""
    return np.asarray(np.eye(3) + np.tensordot(window, MOVES, 1))


def _as_moves(differences: Floats) -> Floats:
    return np.asarray(np.tensordot(differences, MOVES, ((1, 2), (1, 2))) / np.sum(MOVES**2, axis=(1, 2)))


def _crop(motion: Floats, corner: Floats) -> float:
    """The share of the frame's width to give up: none for a camera that stands still or pans smoothly."""
    if len(motion) < 2:
        return 0.0
    shake = np.quantile(np.linalg.norm(np.diff(motion[:, :_SIZE], axis=0), axis=1), 0.7, method="lower")
    # A camera that trembles in one place needs no more room than it takes to hold the picture quite still.
    *sway, roll = np.ptp(np.cumsum(np.pad(motion[:, :_SIZE], ((1, 0), (0, 0))), axis=0), axis=0)
    room = np.max((sway + roll * corner[::-1]) / corner)
    return float(np.clip(min(_CROP_PER_SHAKE * (shake - _UNSEEN_SHAKE), room), 0, 1 - 1 / MOST_ZOOM))


def _bounds(corner: Floats, crop: Floats) -> tuple[Floats, Floats]:
    """Forms and limits that keep each window inside its frame, nearly square, and as large as `crop` asks."""
    signs = np.array([(1, 1), (1, -1), (-1, 1), (-1, -1)])
    overhangs = [
        MOVES @ np.append(sign * corner, 1) @ side for sign in signs for side in np.c_[np.diag(sign), -corner]
    ]
    move = np.eye(len(MOVES))
    distortions = move[-len(_MOST_DISTORTION) :]
    shrinking = _KEYSTONE_ZOOM * signs @ move[-2:] - move[_SIZE]
    fixed = np.r_[np.full(len(overhangs), SLACK), _MOST_DISTORTION, _MOST_DISTORTION]
    forms = np.kron(np.eye(len(crop)), np.r_[overhangs, distortions, -distortions, shrinking])
    return forms, np.c_[np.tile(fixed, (len(crop), 1)), np.tile(crop[:, None], len(signs))].ravel()


def _least_squares(rows: Floats, wanted: Floats, forms: Floats, limits: Floats) -> Floats:
    """The x with `forms @ x <= limits` and the least `|rows @ x - wanted|`, through its non-negative dual."""
    root = cholesky(rows.T @ rows)
    free = cho_solve((root, False), rows.T @ wanted)
    dual = np.vstack([-solve_triangular(root, forms.T, trans="T"), forms @ free - limits])
    aim = np.eye(len(dual))[-1]
    miss = dual @ nnls(dual, aim, maxiter=20 * len(forms))[0] - aim
    return np.asarray(free - solve_triangular(root, miss[:-1] / miss[-1]))
