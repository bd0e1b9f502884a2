from features import extracting
from features.store import Store
from features.video import Video
from tasks.base import named_task


@named_task
def extract(video: Video, extractor: str, store: Store, device: str) -> None:
    """Make one extractor's features of a video."""
    extracting.extract(extractor, video, store, device)
