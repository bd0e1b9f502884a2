from pathlib import Path

from prefect import get_run_logger

from features import frames
from features.video import Video
from tasks.base import named_task


@named_task
def decode(video: Video, out: Path) -> None:
    """Store a video's sampled frames."""
    count = frames.write_frames(video, out / video.entry(frames.EXTRACTOR))
    get_run_logger().info("Stored %d frames.", count)
