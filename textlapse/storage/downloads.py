"""Fetching a file of a public model from huggingface.co, once."""

import logging
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from textlapse import progress
from textlapse.errors import DownloadError

# The hub reads this once, on import. Without it, a download asks for more than the file.
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

_ANSWER_WITHIN_S = 10
_RETRY_DELAYS_S = (1, 2, 4, 8, 16)
# A publisher may replace a model's files. Changing a revision needs a new name for what is made from it.
REVISIONS = {
    "Xenova/all-MiniLM-L6-v2": "751bff37182d3f1213fa05d7196b954e230abad9",
    "google-bert/bert-base-uncased": "86b5e0934494bd15c9632b12f734a8a67f723594",
    "microsoft/xclip-base-patch32": "a2e27a78a2b5d802e894b8a1ef14f3a8ce490963",
    "openai/whisper-base": "e37978b90ca9030d5170a5c07aadb050351a65bb",
    "timm/resnet50.a1_in1k": "767268603ca0cb0bfe326fa87277f19c419566ef",
    "timm/vit_base_patch32_clip_224.openai": "a6f597a30f7b82c51704746581f9a4e41421e878",
}


def download(repo: str, filename: str) -> Path:
    """A file from huggingface.co. Once it is on this machine, the network is not asked about it again."""
    import huggingface_hub as hub

    revision = REVISIONS.get(repo, "main")
    if isinstance(kept := hub.try_to_load_from_cache(repo, filename, revision=revision), str):
        return Path(kept)
    try:
        with _hub_silenced():
            for delay_s in _RETRY_DELAYS_S:
                try:
                    return _fetch(repo, filename, revision)
                except Exception as error:
                    if not _is_busy(error):
                        raise
                time.sleep(delay_s)
            return _fetch(repo, filename, revision)
    except Exception as error:  # The hub's transports share no base class.
        # A machine that is offline may hold the model from before its revision was pinned.
        if isinstance(kept := hub.try_to_load_from_cache(repo, filename), str):
            return Path(kept)
        cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        advice = "the server is busy, so wait" if _is_busy(error) else "check the network and the disk space"
        raise DownloadError(
            f"Cannot download the model {repo} from huggingface.co ({cause}). "
            f"It is needed only once: {advice}, and run again."
        ) from error


def _fetch(repo: str, filename: str, revision: str) -> Path:
    """Without a token: the models are public, and one that has expired would be refused."""
    import huggingface_hub as hub

    # The download itself retries for over 20 s before it admits that there is no network.
    url = hub.hf_hub_url(repo, filename, revision=revision)
    size = hub.get_hf_file_metadata(url, token=False, timeout=_ANSWER_WITHIN_S).size
    with progress.bar("Download", size or 1) as report:
        meter = _meter(report)
        return Path(hub.hf_hub_download(repo, filename, revision=revision, token=False, tqdm_class=meter))


def _is_busy(error: BaseException) -> bool:
    """Whether the server answered that it may do better later."""
    status = getattr(getattr(error, "response", None), "status_code", 0)
    return status == 429 or status >= 500 or (error.__cause__ is not None and _is_busy(error.__cause__))


def _meter(report: Callable[[float], object]) -> type[Any]:
    """A stand-in for the hub's own progress bars, which feeds ours. A download may have two at once."""
    from tqdm import tqdm

    furthest = 0.0

    class Meter(tqdm):  # type: ignore[type-arg]
        def __init__(self, total: int | None = None, initial: int = 0, **looks: object) -> None:
            super().__init__(total=total, initial=initial, disable=True)

        def update(self, n: float | None = 1) -> None:
            nonlocal furthest
            self.n += n or 0
            furthest = max(furthest, self.n)
            report(furthest)

    return Meter


@contextmanager
def _hub_silenced() -> Iterator[None]:
    logger = logging.getLogger("huggingface_hub")
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        yield
    finally:
        logger.setLevel(level)
