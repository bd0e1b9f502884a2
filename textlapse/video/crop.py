"""The edges that a container hides: Matroska's pixel crop, and the clean aperture of MP4 and MOV."""

import struct
from typing import NamedTuple

import av


class Crop(NamedTuple):
    """In stored pixels, before the picture is turned."""

    top: int = 0
    bottom: int = 0
    left: int = 0
    right: int = 0

    def inside(self, size: tuple[int, int]) -> tuple[int, int]:
        """The size that is left of `size`."""
        return size[0] - self.left - self.right, size[1] - self.top - self.bottom

    def filters(self, size: tuple[int, int], layout: av.VideoFormat) -> list[str]:
        """A pixel that shares its colour with a hidden one is cut too."""
        if not any(self):
            return []
        left, width = _whole(self.left, self.right, size[0], 4 // layout.chroma_width(4))
        top, height = _whole(self.top, self.bottom, size[1], 4 // layout.chroma_height(4))
        return [f"crop={width}:{height}:{left}:{top}:exact=1"]


def _whole(before: int, after: int, side: int, step: int) -> tuple[int, int]:
    """The start and length of what is left of a side, in whole steps if there is room for any."""
    start, end = before + -before % step, (side - after) // step * step if after else side
    return (start, end - start) if end > start else (before, side - before - after)


def read_crop(stream: av.VideoStream, size: tuple[int, int]) -> Crop:
    """A crop that would leave nothing of `size` is ignored, as players do."""
    crop = Crop(
        *struct.unpack_from("<4I", stream.codec_context.coded_side_data.get("frame_cropping", bytes(16)))
    )
    return crop if min(crop.inside(size)) > 0 else Crop()
