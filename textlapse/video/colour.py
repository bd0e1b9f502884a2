"""The colour science of showing HDR and wide-gamut video on a BT.709 screen."""

from typing import NamedTuple

import numpy as np
from av.video.reformatter import ColorPrimaries, ColorTrc

from textlapse.core.arrays import Floats

# FFmpeg's numbers for colour matrices.
RGB, BT709, FCC, BT470, BT601, SMPTE240, BT2020 = 0, 1, 4, 5, 6, 7, 9

HDR_TRANSFERS = (ColorTrc.ARIB_STD_B67, ColorTrc.SMPTE2084)

_LUMA = {BT709: np.array([0.2126, 0.7152, 0.0722]), BT2020: np.array([0.2627, 0.6780, 0.0593])}
# Linear light in each set of wide primaries, into BT.709's.
_TO_BT709_PRIMARIES: dict[int, list[list[float]]] = {
    ColorPrimaries.BT2020: [
        [1.6605, -0.5876, -0.0729],
        [-0.1246, 1.1329, -0.0083],
        [-0.0181, -0.1006, 1.1187],
    ],
    ColorPrimaries.SMPTE432: [[1.2249, -0.2249, 0.0], [-0.0421, 1.0421, 0.0], [-0.0196, -0.0786, 1.0982]],
}

# ITU-R BT.2408 puts a sheet of white paper at this brightness.
_PAPER_WHITE_NITS = 203
# Up to this share of paper white, faces included, light is kept as it is. The rest is for highlights.
_KNEE = 0.5
_SDR_GAMMA = 2.4


class Signal(NamedTuple):
    """How a picture's numbers stand for light. The matrix is BT709 or BT2020."""

    matrix: int
    transfer: int
    primaries: int


def wide_signal(matrix: int, transfer: int, primaries: int) -> Signal | None:
    """The signal with these tags if it is HDR or of a wide gamut, and so needs mapping."""
    if transfer in HDR_TRANSFERS and primaries == ColorPrimaries.UNSPECIFIED:
        primaries = ColorPrimaries.BT2020
    if transfer not in HDR_TRANSFERS and primaries not in _TO_BT709_PRIMARIES:
        return None
    return Signal(BT709 if matrix == BT709 else BT2020, transfer, primaries)


def to_sdr(ycbcr: Floats, signal: Signal) -> Floats:
    """Rows of Y (0 to 1), Cb and Cr (-0.5 to 0.5) in `signal`, as the same in BT.709."""
    coded = np.clip(ycbcr @ np.linalg.inv(_ycbcr_matrix(signal.matrix)).T.astype(ycbcr.dtype), 0, 1)
    light = _light(coded, signal.transfer)
    if signal.primaries in _TO_BT709_PRIMARIES:
        light = np.maximum(light @ np.array(_TO_BT709_PRIMARIES[signal.primaries], light.dtype).T, 0)
    if signal.transfer in HDR_TRANSFERS:
        # Scaling all three channels by what the brightest needs keeps the hue. The curve never reaches 1,
        # so nothing clips whatever the video's peak, which files often misstate.
        brightest = np.maximum(np.maximum.reduce(list(light.T)), _KNEE)[:, None]
        light = light * (1 - (1 - _KNEE) ** 2 / (brightest + 1 - 2 * _KNEE)) / brightest
    return np.asarray(np.minimum(light, 1) ** (1 / _SDR_GAMMA) @ _ycbcr_matrix(BT709).T.astype(light.dtype))


def _light(coded: Floats, transfer: int) -> Floats:
    """Displayed light, with paper white at 1. The HDR curves are those of ITU-R BT.2100."""
    if transfer == ColorTrc.SMPTE2084:
        power = coded ** (1 / 78.84375)
        nits = 10_000 * (np.maximum(power - 0.8359375, 0) / (18.8515625 - 18.6875 * power)) ** (
            1 / 0.15930176
        )
    elif transfer == ColorTrc.ARIB_STD_B67:
        scene = np.where(
            coded <= 0.5, coded**2 / 3, (np.exp((coded - 0.55991073) / 0.17883277) + 0.28466892) / 12
        )
        nits = 1000 * scene * (scene @ _LUMA[BT2020].astype(scene.dtype))[:, None] ** 0.2
    else:
        return coded**_SDR_GAMMA
    return np.asarray(nits / _PAPER_WHITE_NITS)


def _ycbcr_matrix(matrix: int) -> Floats:
    luma = _LUMA[matrix]
    red, _, blue = np.eye(3) - luma
    return np.array([luma, blue / (2 * blue[2]), red / (2 * red[0])])
