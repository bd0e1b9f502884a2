"""H.264 with each field in a packet of its own, as camcorders and broadcasts write it.

x264 cannot make such a stream, so this one is put together by hand from uncompressed macroblocks.
"""

import numpy as np
import pytest

from tests import media
from textlapse.video import probe, read_frames, to_array


def golomb(*values):
    return "".join(f"{value + 1:b}".zfill(2 * (value + 1).bit_length() - 1) for value in values)


def unit(header, bits, samples=b""):
    bits += "0" * (-len(bits) % 8)
    payload = int(bits, 2).to_bytes(len(bits) // 8).replace(b"\0\0\0", b"\0\0\3\0")
    return b"\0\0\0\1" + bytes([header]) + payload + samples


def field(frame, bottom):
    """One flat macroblock, whose brightness tells the frame. Every fifth frame is a keyframe."""
    reset = frame % 5 == 0 and not bottom
    header = golomb(0, 7, 0) + f"{frame % 5:04b}1{bottom}" + (golomb(frame) + "00" if reset else "0")
    samples = bytes([20 + 4 * frame] * 256 + [128] * 128) + b"\x80"
    return unit(0x65 if reset else 0x61, header + golomb(0, 25), samples)


@pytest.mark.parametrize("suffix", ["ts", "mp4", "mkv"])
def test_two_fields_are_one_frame(tmp_path, caplog, suffix):
    timing = "0000" + f"1{0x01010101:032b}{0x01010101 * 50:032b}1" + "0000"
    sequence = f"{77:08b}{0:08b}{30:08b}" + golomb(0, 0, 2, 1) + "0" + golomb(0, 0) + "00101" + timing + "1"
    picture = golomb(0, 0) + "00" + golomb(0, 0, 0) + "000" + golomb(0, 0, 0) + "0001"
    fields = b"".join(field(frame, bottom) for frame in range(50) for bottom in (0, 1))
    (tmp_path / "raw.h264").write_bytes(unit(0x67, sequence) + unit(0x68, picture) + fields)
    media.make(tmp_path / "a.mov", "-i {} -c copy", tmp_path / "raw.h264")
    source = probe(media.make(tmp_path / f"a.{suffix}", "-i {} -c copy", tmp_path / "a.mov"))
    assert (source.interlaced, source.fps, source.duration_s) == (True, 25, pytest.approx(2))
    frames = np.array([0, 1, 5, 13, 30, 49])
    for frame, picture in zip(frames, read_frames([source], frames / 25, size=(16, 32)), strict=True):
        assert np.abs(to_array(picture) - (4 + 4 * frame) * 255 / 219).max() < 2.5
    assert not caplog.records
