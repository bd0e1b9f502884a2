"""Probing, reading and writing video: the only code that touches PyAV."""

from textlapse.video.frames import read_frames, sample_frames
from textlapse.video.gathering import gather
from textlapse.video.ordering import in_recording_order
from textlapse.video.pictures import Picture, to_array
from textlapse.video.recording import probe_recording, spooled
from textlapse.video.sound import SAMPLE_RATE, AudioTracks, SoundReader
from textlapse.video.source import Source, probe
from textlapse.video.writer import Chapter, write_mp4

__all__ = [
    "SAMPLE_RATE",
    "AudioTracks",
    "Chapter",
    "Picture",
    "SoundReader",
    "Source",
    "gather",
    "in_recording_order",
    "probe",
    "probe_recording",
    "read_frames",
    "sample_frames",
    "spooled",
    "to_array",
    "write_mp4",
]
