"""What a player hides is not shown: the edges that a container crops, and the colour under transparency."""

import struct

import numpy as np
import pytest

from tests import media
from textlapse.video import probe, read_frames, sample_frames, to_array

GREEN, MAGENTA = (32, 192, 64), (255, 0, 255)


def framed(top, bottom, left, right):
    """Green with a white top left corner, 96x64, inside magenta edges."""
    picture = np.full((64 + top + bottom, 96 + left + right, 3), MAGENTA, np.uint8)
    picture[top : top + 64, left : left + 96] = GREEN
    picture[top : top + 16, left : left + 16] = 255
    return [picture] * 6


def cropped_matroska(path, edges, arguments="", display=()):
    """A live stream has no index to upset when its track gains the elements for a crop and a display size."""
    data = media.from_pictures(path, framed(*edges), f"{arguments} -live 1 -write_crc32 0").read_bytes()
    names = (b"\x54\xbb", b"\x54\xaa", b"\x54\xcc", b"\x54\xdd", b"\x54\xb0", b"\x54\xba", b"\x54\xb2")
    added = b"".join(name + bytes([0x81, n]) for name, n in zip(names, (*edges, *display), strict=False))
    segment, tracks, entry, video = b"\x18\x53\x80\x67", b"\x16\x54\xae\x6b", b"\xae", b"\xe0"
    path.write_bytes(appended(data, [segment, tracks, entry, video], added))
    return path


def appended(data, route, added):
    """EBML elements, with more at the end of the one that the route of identifiers leads to."""
    if not route:
        return data + added
    at = 0
    while True:
        size_at = at + 9 - data[at].bit_length()
        width = 9 - data[size_at].bit_length()
        start = size_at + width
        end = start + int.from_bytes(data[size_at:start]) - (1 << 7 * width)
        if data[at:size_at] == route[0]:
            inner = appended(data[start:end], route[1:], added)
            return data[:size_at] + b"\1" + len(inner).to_bytes(7) + inner + data[end:]
        at = end


def add_clean_aperture(path, top, bottom, left, right):
    """ffmpeg writes the index last, so it can grow without moving any frame."""
    data = bytearray(path.read_bytes())
    box = struct.pack(">I4s8i", 40, b"clap", 96, 1, 64, 1, left - right, 2, top - bottom, 2)
    at = data.rindex(b"moov")
    for name in (b"moov", b"trak", b"mdia", b"minf", b"stbl", b"stsd", b"avc1"):
        at = data.index(name, at)
        (size,) = struct.unpack_from(">I", data, at - 4)
        struct.pack_into(">I", data, at - 4, size + len(box))
    data[at - 4 + size : at - 4 + size] = box
    path.write_bytes(data)
    return path


def seen(path):
    """The last picture as it is analysed, and as it is written."""
    source = probe(path)
    *_, (_, sample) = sample_frames(source, every_s=0.1, max_gap_s=0.1, size=source.size)
    return sample.astype(int), media.pictures(media.render(path))[-1].astype(int)


def assert_cropped(path, shape=(64, 96), corner=(4, 4)):
    for picture in seen(path):
        assert picture.shape[:2] == shape
        assert picture[..., 1].min() > 140
        assert picture[corner].min() > 230
        assert np.abs(picture[shape[0] // 2, shape[1] // 2] - GREEN).max() < 8


@pytest.mark.parametrize(
    ("edges", "arguments"),
    [
        ((40, 8, 0, 0), ""),
        ((2, 14, 6, 26), "-c:v libvpx-vp9"),
        ((3, 5, 7, 9), "-pix_fmt yuv444p"),
        ((3, 5, 7, 9), ""),
        ((4, 12, 8, 8), "-vf setfield=tff -flags +ildct+ilme"),
        ((3, 13, 8, 8), "-vf setfield=tff -flags +ildct+ilme -pix_fmt yuv422p"),
        ((3, 5, 7, 9), "-c:v png -pix_fmt rgba"),
    ],
)
@pytest.mark.sweep
def test_matroskas_crop_is_applied(tmp_path, edges, arguments):
    assert_cropped(cropped_matroska(tmp_path / "a.mkv", edges, arguments))


def test_matroskas_display_size_is_that_of_the_cropped_picture(tmp_path):
    assert_cropped(cropped_matroska(tmp_path / "a.mkv", (40, 8, 0, 0), display=(192, 64, 0)), (64, 192))


@pytest.mark.parametrize(
    ("name", "arguments", "shape", "corner"),
    [
        ("a.mp4", "", (64, 96), (4, 4)),
        ("a.mov", "-metadata:s:v rotate=90", (96, 64), (-4, 4)),
        ("a.mp4", "-bsf:v h264_metadata=sample_aspect_ratio=2/1 -aspect 16:5", (64, 192), (4, 4)),
    ],
)
def test_a_clean_aperture_is_applied_before_turning_and_stretching(tmp_path, name, arguments, shape, corner):
    plain = media.from_pictures(tmp_path / "plain.mp4", framed(2, 14, 6, 26))
    path = media.make(tmp_path / name, f"-i {{}} -c copy {arguments}", plain)
    assert_cropped(add_clean_aperture(path, 2, 14, 6, 26), shape, corner)


def clear_pictures(path, arguments, alphas=(0, 128, 255), count=6):
    """Three bands of green, each as opaque as one of `alphas`."""
    rgba = np.full((count, 32, 96, 4), (*GREEN, 0), np.uint8)
    rgba[..., 3] = np.repeat(alphas, 32, axis=-1).reshape(-1, 1, 96)
    media.ffmpeg(
        f"-f rawvideo -pix_fmt rgba -s 96x32 -r 30 -i - {arguments} {{}}", path, stdin=rgba.tobytes()
    )
    return path


PALETTE = "-vf split[a][b];[a]palettegen[p];[b][p]paletteuse"


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("a.mov", "-c:v prores_ks -profile:v 4 -pix_fmt yuva444p10le"),
        ("a.mov", "-c:v qtrle"),
        *(("a.mov", f"-c:v png -pix_fmt {layout}") for layout in ("rgba", "rgba64be", "ya8", "ya16be")),
        *(("a.mkv", f"-c:v ffv1 -pix_fmt {layout}") for layout in ("yuva420p", "yuva422p16le", "gbrap12le")),
        ("a.avi", "-c:v utvideo -pix_fmt gbrap"),
        ("a.webm", "-c:v libvpx -pix_fmt yuva420p -auto-alt-ref 0"),
        ("a.webm", "-c:v libvpx-vp9 -pix_fmt yuva420p"),
        ("a.webm", "-c:v libvpx-vp9 -vf scale=out_color_matrix=bt709,format=yuva420p -colorspace bt709"),
        ("a.apng", ""),
        ("a.apng", PALETTE),
        ("a.gif", PALETTE),
    ],
)
@pytest.mark.sweep
def test_transparency_is_laid_over_black(tmp_path, name, arguments):
    colour = np.array([130] * 3 if "ya" in arguments else GREEN)
    middle = 1 if arguments == PALETTE else 0.5
    for picture in seen(clear_pictures(tmp_path / name, arguments)):
        assert np.abs(picture[:, 16::32] - np.outer([0, middle, 1], colour)).max() < 8


@pytest.mark.parametrize("tags", ["-color_range pc", "-colorspace bt2020nc -color_trc smpte2084"])
def test_an_opaque_picture_looks_the_same_with_alpha_as_without(tmp_path, tags):
    plain, clear = (
        seen(clear_pictures(tmp_path / f"{layout}.mkv", f"-c:v ffv1 -pix_fmt {layout} {tags}", [255] * 3))
        for layout in ("yuv444p10le", "yuva444p10le")
    )
    assert np.abs(np.subtract(plain, clear)).max() <= 3


@pytest.mark.parametrize("codec", ["libvpx", "libvpx-vp9"])
def test_transparency_in_webm_is_right_after_skipping_ahead(tmp_path, codec):
    alphas = np.random.default_rng(0).choice([0, 255], (60, 3))
    arguments = f"-c:v {codec} -pix_fmt yuva420p -auto-alt-ref 0 -g 12"
    source = probe(clear_pictures(tmp_path / "a.webm", arguments, alphas, len(alphas)))
    assert len(source.index.keyframes) > 1
    frames = np.array([5, 26, 49, 59])
    pictures = [to_array(picture) for picture in read_frames([source], frames / 30, size=source.size)]
    assert (np.array(pictures)[:, 16, 16::32, 1] > 96).tolist() == (alphas[frames] > 0).tolist()
