"""The black bars of a letterboxed picture. They stay where they are while the picture between them moves."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from textlapse.video.planes import Planes

# Black is 16, and a line of even a night scene averages more than this.
_LIT = 17.5
_WIDEST_SHARE = 0.4
_WAVER_PX = 4
_EVERY_PX = 16


class Bars(NamedTuple):
    """The thickness in pixels of each of a pair of bars, which is even."""

    above: int
    beside: int

    @classmethod
    def of(cls, planes: Planes) -> Self:
        """Measure a picture's bars."""

        def thickness(lines: NDArray[np.uint8]) -> int:
            lit = lines[:, ::_EVERY_PX].mean(axis=1) > _LIT
            dark = int(np.argmax(lit | lit[::-1]))
            dark += dark % 2
            return dark if dark < _WIDEST_SHARE * len(lit) else 0

        return cls(thickness(planes[0]), thickness(planes[0].T))

    def cover(self, other: "Bars") -> bool:
        """Whether these are as thick as the other's, to within a few pixels."""
        return all(own >= theirs - _WAVER_PX for own, theirs in zip(self, other, strict=True))

    def inside(self, planes: Planes) -> Planes:
        """Views of the picture between the bars."""
        margins = ((self.above // step, self.beside // step) for step in (1, 2, 2))
        return tuple(
            plane[y : -y or None, x : -x or None] for plane, (y, x) in zip(planes, margins, strict=True)
        )
