from features.sample import Film
from features.video import Video
from tasks.base import named_task
from textlapse.storage.digests import content_digest


@named_task
def film(planned: Film) -> None:
    """Make one video of the sample."""
    planned.write()


@named_task
def identify(video: Video) -> str:
    """Hash a file's content."""
    return content_digest(video.path)
