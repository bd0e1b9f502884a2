"""An edit as OpenTimelineIO.

A time warp does not change an item's length there. A clip's `source_range` starts at its first frame of
media and lasts as long as the clip does on the track; it uses that length times `time_scalar` of media.
"""

from opentimelineio import schema
from opentimelineio.opentime import RationalTime, TimeRange

from textlapse.export.timeline.edit import Clip, Edit


def as_otio(edit: Edit, name: str) -> str:
    rate = float(edit.fps)
    timeline = schema.Timeline(name, global_start_time=RationalTime(0, rate))
    timeline.tracks.append(schema.Track("Video", [_clip(clip, rate) for clip in edit.clips]))
    if any(media.source.sound_tracks for media in edit.media):
        sounds = [_sound(clip, rate) for clip in edit.clips]
        timeline.tracks.append(schema.Track("Sound", sounds, kind=schema.TrackKind.Audio))
    for marker in edit.markers:
        moment = TimeRange(RationalTime(marker.at_frame, rate), RationalTime(1, rate))
        timeline.tracks.markers.append(
            schema.Marker(marker.text, moment, schema.MarkerColor.GREEN, comment=marker.note)
        )
    return str(timeline.to_json_string(indent=1))


def _clip(clip: Clip, rate: float) -> schema.Clip:
    media = clip.media
    media_rate, origin = float(media.source.fps), media.timecode.frame
    whole = TimeRange(RationalTime(origin, media_rate), RationalTime(media.frames, media_rate))
    # The format holds a rate as a float, and has no place for drop-frame counting.
    exact = {"rate": str(media.source.fps), "drop_frame": media.timecode.drop_frame}
    item = schema.Clip(
        media.name,
        schema.ExternalReference(media.url, whole, {"textlapse": exact}),
        TimeRange(RationalTime(origin + clip.in_frame, media_rate), RationalTime(clip.frames, rate)),
    )
    if clip.speed != 1:
        item.effects.append(schema.LinearTimeWarp(time_scalar=clip.speed))
    return item


def _sound(clip: Clip, rate: float) -> schema.Clip | schema.Gap:
    if not clip.media.source.sound_tracks:
        return schema.Gap(duration=RationalTime(clip.frames, rate))
    item = _clip(clip, rate)
    item.enabled = clip.audible
    return item
