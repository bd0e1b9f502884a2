"""Players for both timeline formats that share no code with the writers, and use exact fractions."""

import json
import math
import re
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple
from xml.etree import ElementTree


class Played(NamedTuple):
    fps: Fraction
    frames: list
    """For each frame of the timeline, the media's address and the frame's number by its timecode."""
    heard: list
    """For each frame, whether it has sound."""
    markers: list
    clips: int
    used: list
    """For each clip, the media's address, and the seconds from its first frame that the clip plays."""


def play_otio(path):
    def rate(time):
        return Fraction(time["rate"]).limit_denominator(1001)

    def seconds(time):
        assert time["value"] == int(time["value"])
        return int(time["value"]) / rate(time)

    def count(item):
        frames = seconds(item["source_range"]["duration"]) * fps
        assert frames.denominator == 1
        assert frames > 0
        return int(frames)

    document = json.loads(path.read_text("utf-8"))
    fps = rate(document["global_start_time"])
    picture, *sounds = document["tracks"]["children"]
    frames, heard, used = [], [], []
    for clip in picture["children"]:
        reference = clip["media_references"][clip["active_media_reference_key"]]
        whole, start = reference["available_range"], clip["source_range"]["start_time"]
        speed = Fraction(math.prod(effect["time_scalar"] for effect in clip["effects"]))
        used_s = seconds(start) - seconds(whole["start_time"]), count(clip) / fps * speed
        assert 0 <= used_s[0] < sum(used_s) <= seconds(whole["duration"]) + 1e-9
        used.append((reference["target_url"], used_s[0], sum(used_s)))
        hop = speed * rate(start) / fps
        frames += [
            (reference["target_url"], start["value"] + math.floor(n * hop)) for n in range(count(clip))
        ]
    for track in sounds:
        assert track["kind"] == "Audio"
        for item, clip in zip(track["children"], picture["children"], strict=True):
            is_clip = item["OTIO_SCHEMA"].startswith("Clip")
            assert not is_clip or {**item, "enabled": True} == clip
            heard += [is_clip and item["enabled"]] * count(item)
    markers = [
        (seconds(marker["marked_range"]["start_time"]) * fps, marker["name"], marker["comment"])
        for marker in document["tracks"]["markers"]
    ]
    return Played(fps, frames, heard or [False] * len(frames), sorted(markers), len(used), used)


def play_fcpxml(path):
    root = ElementTree.parse(path).getroot()
    resources = {resource.get("id"): resource for resource in root.find("resources")}
    sequence = root.find("library/event/project/sequence")
    fps = 1 / _time(resources[sequence.get("format")], "frameDuration")
    frames, heard, markers, used = [], [], [], []
    for clip in sequence.find("spine"):
        order = [child.tag for child in clip]
        assert order == sorted(order, key=["conform-rate", "timeMap", "adjust-volume", "marker"].index)
        asset = resources[clip.get("ref")]
        rate = 1 / _time(resources[asset.get("format")], "frameDuration")
        conformable = round(rate) in (24, 25, 30, 48, 50, 60)
        assert rate == fps or not conformable or clip.find("conform-rate").get("scaleEnabled") == "0"
        start_s, count = _time(clip, "start"), _time(clip, "duration") * fps
        assert _time(clip, "offset") * fps == len(frames)
        assert count.denominator == 1
        assert count > 0
        for marker in clip.iter("marker"):
            into = (_time(marker, "start") - start_s) * fps
            assert 0 <= into < count
            markers.append((len(frames) + into, marker.get("value"), marker.get("note")))

        ends_s = _time(asset, "start"), _time(asset, "start") + _time(asset, "duration")
        assert all(point.get("interp") == "linear" for point in clip.iter("timept"))
        points = [(_time(point, "time"), _time(point, "value")) for point in clip.iter("timept")]
        points = points or [(end_s, end_s) for end_s in ends_s]
        assert all(ends_s[0] <= value_s <= ends_s[1] for _, value_s in points)
        *shown_s, end_s = (_mapped(points, start_s + n / fps) for n in range(int(count) + 1))
        used.append((asset.find("media-rep").get("src"), shown_s[0] - ends_s[0], end_s - ends_s[0]))
        frames += [(asset.find("media-rep").get("src"), math.floor(at_s * rate)) for at_s in shown_s]
        heard += [asset.get("hasAudio") == "1" and clip.find("adjust-volume") is None] * int(count)
    assert _time(sequence, "duration") * fps == len(frames)
    return Played(fps, frames, heard, sorted(markers), len(used), used)


def _mapped(points, time_s):
    for (t0, v0), (t1, v1) in pairwise(points):
        if t0 <= time_s <= t1:
            return v0 + (v1 - v0) * (time_s - t0) / (t1 - t0)
    raise AssertionError(f"{time_s} is outside the clip's media")


def _time(element, name):
    assert re.fullmatch(r"\d+(/\d+)?s", element.get(name))
    time_s = Fraction(element.get(name)[:-1])
    assert time_s.numerator < 2**63
    assert time_s.denominator < 2**31
    return time_s
