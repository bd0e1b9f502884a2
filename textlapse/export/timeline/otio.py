"""An edit as OpenTimelineIO, written as plain JSON because its library has no wheels for many systems.

A time warp does not change an item's length there. A clip's `source_range` starts at its first frame of
media and lasts as long as the clip does on the track; it uses that length times `time_scalar` of media.
"""

import json
from typing import Any

from textlapse.export.timeline.edit import Clip, Edit

_Object = dict[str, Any]
_MEDIA_KEY = "DEFAULT_MEDIA"


def as_otio(edit: Edit, name: str) -> str:
    """The JSON of an OpenTimelineIO timeline."""
    rate = float(edit.fps)
    tracks = [_item("Track.1", "Video", kind="Video", children=[_clip(clip, rate) for clip in edit.clips])]
    if any(media.source.sound_tracks for media in edit.media):
        tracks.append(_item("Track.1", "Sound", kind="Audio", children=[_sound(c, rate) for c in edit.clips]))
    markers = [
        _named(
            "Marker.2",
            marker.text,
            color="YELLOW" if marker.unsure else "GREEN",
            marked_range=_range(_time(marker.at_frame, rate), _time(1, rate)),
            comment=marker.note,
        )
        for marker in edit.markers
    ]
    stack = _item("Stack.1", "tracks", markers=markers, children=tracks)
    timeline = _named("Timeline.1", name, global_start_time=_time(0, rate), tracks=stack)
    return json.dumps(timeline, indent=1, ensure_ascii=False) + "\n"


def _clip(clip: Clip, rate: float) -> _Object:
    media = clip.media
    media_rate, origin = float(media.source.fps), media.timecode.frame
    reference = _named(
        "ExternalReference.1",
        # The format holds a rate as a float, and has no place for drop-frame counting.
        metadata={"textlapse": {"rate": str(media.source.fps), "drop_frame": media.timecode.drop_frame}},
        available_range=_range(_time(origin, media_rate), _time(media.frames, media_rate)),
        available_image_bounds=None,
        target_url=media.url,
    )
    warp = _named("LinearTimeWarp.1", effect_name="LinearTimeWarp", enabled=True, time_scalar=clip.speed)
    return _item(
        "Clip.2",
        media.name,
        source_range=_range(_time(origin + clip.in_frame, media_rate), _time(clip.frames, rate)),
        effects=[] if clip.speed == 1 else [warp],
        media_references={_MEDIA_KEY: reference},
        active_media_reference_key=_MEDIA_KEY,
    )


def _sound(clip: Clip, rate: float) -> _Object:
    if not clip.media.source.sound_tracks:
        return _item("Gap.1", source_range=_range(_time(0, rate), _time(clip.frames, rate)))
    return _clip(clip, rate) | {"enabled": clip.audible}


def _item(schema: str, name: str = "", **fields: object) -> _Object:
    """Something that has a place in time."""
    return _named(schema, name, source_range=None, effects=[], markers=[], enabled=True) | fields


def _named(schema: str, name: str = "", **fields: object) -> _Object:
    return {"OTIO_SCHEMA": schema, "metadata": {}, "name": name, **fields}


def _range(start: _Object, duration: _Object) -> _Object:
    return {"OTIO_SCHEMA": "TimeRange.1", "duration": duration, "start_time": start}


def _time(frames: int, rate: float) -> _Object:
    return {"OTIO_SCHEMA": "RationalTime.1", "rate": rate, "value": float(frames)}
