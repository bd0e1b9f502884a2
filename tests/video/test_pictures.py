"""A rendered picture looks as the source does in a player."""

import struct

import numpy as np
import pytest

from tests import media
from tests.media import PATTERN
from textlapse.video import probe, sample_frames

COLOURS = np.array(
    [[32, 192, 64], [200, 40, 40], [224, 172, 140], [60, 90, 200], [20] * 3, [120] * 3, [235] * 3]
)


def bars(path, arguments, colours=COLOURS, height=32, width=224):
    picture = np.asarray(colours)[np.arange(width) * len(colours) // width]
    return media.from_pictures(path, np.broadcast_to(picture, (3, height, width, 3)), arguments)


def bar_colours(picture, count=None):
    count = count or len(COLOURS)
    return picture[len(picture) // 2, ((np.arange(count) + 0.5) * picture.shape[1] / count).astype(int)] * 1.0


def sampled_and_rendered(path):
    """The first picture as the model gets it, and as the output shows it."""
    source = probe(path)
    _, sample = next(sample_frames(source, every_s=1, max_gap_s=1, size=source.size))
    output = media.render(path, [(0, 0.1, 1)], crf=8)
    stream = media.describe(output)["streams"][0]
    tags = [
        stream[key] for key in ("pix_fmt", "color_range", "color_space", "color_transfer", "color_primaries")
    ]
    assert tags == ["yuv420p", "tv", "bt709", "bt709", "bt709"]
    assert "side_data_list" not in stream
    assert stream.get("sample_aspect_ratio", "1:1") == "1:1"
    return sample, media.pictures(output)[0]


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("709.mp4", "-vf scale=out_color_matrix=bt709 -colorspace bt709"),
        ("601.mp4", "-vf scale=out_color_matrix=smpte170m -colorspace smpte170m"),
        ("untagged-sd.mp4", ""),
        ("untagged-hd.mp4", "-vf scale=1344:720:out_color_matrix=bt709,setsar=1"),
        ("full.mp4", "-vf scale=out_color_matrix=bt709:out_range=pc -colorspace bt709 -pix_fmt yuvj420p"),
        ("full.webm", "-vf scale=out_range=pc -color_range pc -lossless 1"),
        ("mjpeg.avi", "-c:v mjpeg -q:v 1 -pix_fmt yuvj422p"),
        ("rgb.mkv", "-c:v libx264rgb -pix_fmt rgb24"),
        ("alpha.mov", "-c:v png -pix_fmt rgba"),
        ("palette.gif", "-vf split[a][b];[a]palettegen[p];[b][p]paletteuse -pix_fmt pal8"),
        ("444.mp4", "-pix_fmt yuv444p10le"),
        (
            "reserved.mp4",
            "-bsf:v h264_metadata=colour_primaries=3:transfer_characteristics=3:matrix_coefficients=3",
        ),
        (
            "wide.mp4",
            "-vf format=gbrp,zscale=pin=709:tin=709:p=2020:t=709:m=2020_ncl:r=tv -pix_fmt yuv420p10le",
        ),
    ],
)
@pytest.mark.sweep
def test_colours_are_kept(tmp_path, name, arguments):
    for picture in sampled_and_rendered(bars(tmp_path / name, arguments)):
        assert np.abs(bar_colours(picture) - COLOURS).max() <= (10 if name == "wide.mp4" else 5)


def test_grey_video(tmp_path):
    greys = COLOURS[-3:]
    for picture in sampled_and_rendered(bars(tmp_path / "a.mkv", "-c:v ffv1 -pix_fmt gray", greys)):
        assert np.abs(bar_colours(picture, 3) - greys).max() <= 2


@pytest.mark.parametrize("transfer", ["arib-std-b67", "smpte2084"])
@pytest.mark.sweep
def test_hdr_keeps_its_middle_tones_and_rolls_off_its_highlights(tmp_path, transfer):
    def shown(colours, white_nits):
        convert = f"format=gbrp,zscale=pin=709:tin=709:p=2020:t={transfer}:m=2020_ncl:r=tv:npl={white_nits}"
        path = bars(tmp_path / f"{white_nits}.mp4", f"-vf {convert} -pix_fmt yuv420p10le -qp 0", colours)
        return [bar_colours(picture, len(colours)) for picture in sampled_and_rendered(path)]

    middle = np.array(
        [[180, 135, 110], [70, 150, 80], [170, 70, 60], [80, 110, 180], [0] * 3, [40] * 3, [120] * 3]
    )
    for colours in shown(middle, 203):
        # zscale applies HLG's system gamma to each channel, where BT.2100 applies it to luminance.
        assert np.abs(colours - middle).max() <= (5 if transfer == "smpte2084" else 14)
        assert np.abs(colours - middle)[-3:].max() <= 3
    for colours in shown([[level] * 3 for level in (130, 160, 200, 255)], 1000):
        assert np.ptp(colours, axis=1).max() <= 1
        assert (np.diff(colours[:, 0]) >= 3).all()
        assert colours[0, 0] > 215 < 245 < colours[-1, 0]


@pytest.mark.parametrize(
    ("matrix", "upright"),
    [
        ((0, -1, 1, 0), lambda stored: np.rot90(stored, 1)),
        ((-1, 0, 0, -1), lambda stored: np.rot90(stored, 2)),
        ((0, 1, -1, 0), lambda stored: np.rot90(stored, 3)),
        ((-1, 0, 0, 1), np.fliplr),
        ((1, 0, 0, -1), np.flipud),
        ((0, 1, 1, 0), lambda stored: stored.swapaxes(0, 1)),
        ((0, -1, -1, 0), lambda stored: np.rot90(stored, 2).swapaxes(0, 1)),
    ],
)
@pytest.mark.sweep
def test_turned_and_mirrored_video_is_upright(tmp_path, matrix, upright):
    path = media.make(tmp_path / "a.mp4", f"{PATTERN} -t 0.2")
    expected = upright(media.pictures(path)[0]).astype(int)
    data = bytearray(path.read_bytes())
    a, b, c, d = (value << 16 for value in matrix)
    struct.pack_into(">5i", data, data.rindex(b"tkhd") + 44, a, b, 0, c, d)
    path.write_bytes(data)
    for picture in sampled_and_rendered(path):
        assert np.abs(picture - expected).mean() < 8


@pytest.mark.parametrize(
    ("name", "arguments", "shown", "written"),
    [
        ("odd.webm", "-vf scale=161:121,setsar=1 -c:v libvpx", (121, 161), (120, 160)),
        ("wide-pixels.mp4", "-vf setsar=4/3", (120, 213), (120, 212)),
        ("wide-pixels.mkv", "-aspect 2:1", (120, 240), (120, 240)),
    ],
)
def test_shape_is_kept_at_an_even_size(tmp_path, name, arguments, shown, written):
    sample, picture = sampled_and_rendered(media.make(tmp_path / name, f"{PATTERN} -t 0.2 {arguments}"))
    assert (sample.shape[:2], picture.shape[:2]) == (shown, written)
    assert picture.max(axis=2)[-10].min() > 60


@pytest.mark.parametrize("codec", ["libx264", "mpeg2video -q:v 2"])
@pytest.mark.parametrize("speed", [1, 7])
def test_interlaced_video_is_not_combed(tmp_path, codec, speed):
    moving = np.zeros((60, 64, 256, 3), np.uint8)
    for number, picture in enumerate(moving):
        picture[:, number * 4 : number * 4 + 16] = 255
    arguments = f"-vf interlace=lowpass=0 -flags +ildct+ilme -c:v {codec}"
    path = media.from_pictures(tmp_path / "a.ts", moving, arguments, fps=60)

    def combing(pictures):
        return np.abs(np.diff(pictures[:, 4:-4].astype(int), axis=1)).mean()

    output = media.pictures(media.render(path, [(0, 1, speed)]))
    assert len(output) == round(30 / speed)
    assert combing(output) < combing(media.pictures(path)) / 10


def test_a_stream_that_changes_size_and_colour_midway(tmp_path):
    wide = bars(tmp_path / "a.ts", "")
    narrow = bars(
        tmp_path / "b.ts", "-vf scale=out_color_matrix=bt709 -colorspace bt709 -pix_fmt yuv444p", height=64
    )
    (tmp_path / "both.ts").write_bytes(wide.read_bytes() + narrow.read_bytes())
    output = media.pictures(media.render(tmp_path / "both.ts", crf=8))
    assert output.shape == (6, 32, 224, 3)
    assert np.abs(bar_colours(output[2]) - COLOURS).max() <= 5
    assert np.abs(bar_colours(output[3][:, 56:168]) - COLOURS).max() <= 5
    assert output[3:, :, :50].max() <= 3
