"""An edit as Final Cut Pro XML, version 1.9.

A `timeMap` gives a clip a new local time: each point takes a `time` in it to a `value` in the asset's own
time, which starts at the asset's timecode. The clip's `start` and its markers are in that new local time,
while `offset` and `duration` are in the sequence's. See "timeMap" and "Timing Attributes" in Apple's
FCPXML Reference.
"""

import math
from bisect import bisect_left
from fractions import Fraction
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from textlapse.export.timeline.edit import Clip, Edit, Media

_LARGEST_DENOMINATOR = 2**31 - 1
_PARTS_OF_FRAME = 1000
_SILENT = "-96dB"
# The only values that the format's DTD allows.
_CONFORMED_RATES = ("23.98", "24", "25", "29.97", "30", "47.95", "48", "50", "59.94", "60")


def as_fcpxml(edit: Edit, name: str) -> str:
    """The text of an FCPXML 1.9 document."""
    root = Element("fcpxml", version="1.9")
    resources = SubElement(root, "resources")
    _add_format(resources, "r0", edit.fps, edit.size)
    assets = {media: _add_asset(resources, media) for media in edit.media}

    project = SubElement(SubElement(SubElement(root, "library"), "event", name=name), "project", name=name)
    drop_frame = any(media.timecode.drop_frame and media.source.fps == edit.fps for media in edit.media)
    sequence = SubElement(
        project,
        "sequence",
        format="r0",
        duration=_time(edit.frames / edit.fps),
        tcStart="0s",
        tcFormat=_counting(drop_frame),
        audioLayout="stereo",
        audioRate="48k",
    )
    spine = SubElement(sequence, "spine")
    for clip in edit.clips:
        _add_clip(spine, clip, assets[clip.media], edit)
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE fcpxml>\n{tostring(root, "unicode")}\n'


def _add_format(resources: Element, ref: str, fps: Fraction, size: tuple[int, int]) -> None:
    SubElement(
        resources, "format", id=ref, frameDuration=_time(1 / fps), width=str(size[0]), height=str(size[1])
    )


def _add_asset(resources: Element, media: Media) -> Element:
    source, format_ref = media.source, f"r{len(resources)}"
    _add_format(resources, format_ref, source.fps, source.size)
    asset = SubElement(
        resources,
        "asset",
        id=f"r{len(resources)}",
        name=media.name,
        start=_time(media.timecode.frame / source.fps),
        duration=_time(media.frames / source.fps),
        hasVideo="1",
        format=format_ref,
    )
    if source.sound_tracks:
        asset.attrib.update(hasAudio="1", audioSources=str(len(source.sound_tracks)))
    SubElement(asset, "media-rep", kind="original-media", src=media.url)
    return asset


def _add_clip(spine: Element, clip: Clip, asset: Element, edit: Edit) -> None:
    """Children come in the order that the DTD gives."""
    source = clip.media.source
    start_s, points = _timing(clip, edit.fps)
    element = SubElement(
        spine,
        "asset-clip",
        ref=asset.attrib["id"],
        name=clip.media.name,
        offset=_time(clip.at_frame / edit.fps),
        start=_time(start_s),
        duration=_time(clip.frames / edit.fps),
        format=asset.attrib["format"],
        tcFormat=_counting(clip.media.timecode.drop_frame),
    )
    if source.fps != edit.fps and (rate := f"{float(source.fps):.4g}") in _CONFORMED_RATES:
        # Otherwise 24 frames a second would play 4% fast in a sequence of 25.
        SubElement(element, "conform-rate", scaleEnabled="0", srcFrameRate=rate)
    if points:
        time_map = SubElement(element, "timeMap")
        for time_s, value_s in points:
            SubElement(time_map, "timept", time=_time(time_s), value=_time(value_s), interp="linear")
    if source.sound_tracks and not clip.audible:
        SubElement(element, "adjust-volume", amount=_SILENT)
    first, end = (
        bisect_left(edit.markers, frame, key=lambda marker: marker.at_frame)
        for frame in (clip.at_frame, clip.at_frame + clip.frames)
    )
    for marker in edit.markers[first:end]:
        at_s = start_s + (marker.at_frame - clip.at_frame) / edit.fps
        timing = {"start": _time(at_s), "duration": _time(1 / edit.fps)}
        SubElement(element, "marker", timing, value=marker.text, note=marker.note)


def _timing(clip: Clip, fps: Fraction) -> tuple[Fraction, list[tuple[Fraction, Fraction]]]:
    """A clip's `start`, and the points of its time map if it needs one.

    The map spans the asset, so that the clip can be trimmed outwards. `start` has to fall on a frame,
    and at high speed those are many source frames apart, so a point there pins it to the right one.
    """
    media = clip.media
    origin_s, in_s = media.timecode.frame / media.source.fps, clip.in_frame / media.source.fps
    if clip.speed == 1:
        return origin_s + in_s, []
    hop = clip.speed * media.source.fps / fps
    left = media.frames - clip.in_frame
    before, after = math.ceil(clip.in_frame / hop), max(math.floor(left / hop), clip.frames)
    reach = min(Fraction(round(after * hop * _PARTS_OF_FRAME), _PARTS_OF_FRAME), Fraction(left))
    knots = {0: Fraction(0), before: in_s, before + after: in_s + reach / media.source.fps}
    return origin_s + before / fps, [
        (origin_s + at / fps, origin_s + value_s) for at, value_s in knots.items()
    ]


def _time(time_s: Fraction) -> str:
    return f"{time_s.limit_denominator(_LARGEST_DENOMINATOR)}s"


def _counting(drop_frame: bool) -> str:
    return "DF" if drop_frame else "NDF"
