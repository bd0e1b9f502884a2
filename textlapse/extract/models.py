"""Where models come from and where they are kept: downloaded once, converted once, checked on each use."""

import logging
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from textlapse import progress
from textlapse.errors import DownloadError, TextlapseError
from textlapse.extract.folders import digest_of, models_folder, writing
from textlapse.files import atomic

_log = logging.getLogger(__name__)
_ANSWER_WITHIN_S = 10


def download(repo: str, filename: str) -> Path:
    """A file from huggingface.co, or from the copy kept since an earlier download."""
    import huggingface_hub as hub

    if isinstance(kept := hub.try_to_load_from_cache(repo, filename), str):
        return Path(kept)
    try:
        with _hub_silenced():
            # The download itself retries for over 20 s before it admits that there is no network.
            size = hub.get_hf_file_metadata(hub.hf_hub_url(repo, filename), timeout=_ANSWER_WITHIN_S).size
            with progress.bar("Download", size or 1) as report:
                return Path(hub.hf_hub_download(repo, filename, tqdm_class=_reporting_to(report)))
    except Exception as error:  # The hub's transports share no base class.
        cause = " ".join(str(error).split("\n")[0].split()).rstrip(".") or type(error).__name__
        raise DownloadError(
            f"Cannot download the model {repo} from huggingface.co ({cause}). "
            "It is needed once: check the network and the free disk space, and run again."
        ) from error


def _reporting_to(report: Any) -> type[Any]:
    from tqdm import tqdm

    class Relay(tqdm):  # type: ignore[type-arg]
        def __init__(self, **options: Any) -> None:
            super().__init__(disable=True, total=options.get("total"), initial=options.get("initial", 0))

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            report(self.n)

    return Relay


@contextmanager
def _hub_silenced() -> Iterator[None]:
    logger = logging.getLogger("huggingface_hub")
    level = logger.level
    logger.setLevel(logging.ERROR)
    try:
        yield
    finally:
        logger.setLevel(level)


def converted(name: str, files: tuple[str, ...], *, converter: str, weights: tuple[str, str]) -> Path:
    """The folder of a converted model in which `files` are whole, converting it first if they are not.

    The module `converter` is run with the downloaded `weights` and the folder, and calls `store`.
    """
    folder = models_folder() / name
    if _whole(folder, files):
        return folder
    from filelock import FileLock

    with writing(folder, "TEXTLAPSE_MODELS"), FileLock(folder / ".lock"):
        if not _whole(folder, files):
            source = download(*weights)
            _log.info("Preparing the model for this machine. This happens once and takes under a minute.")
            _run(converter, source, folder)
    return folder


def store(target: Path, content: bytes) -> None:
    """Write one file of a converted model, and then the checksum that vouches for it."""
    with atomic(target) as partial:
        partial.write_bytes(content)
    with atomic(_checksum(target)) as partial:
        partial.write_text(digest_of(target))


def _checksum(path: Path) -> Path:
    return path.with_name(f"{path.name}.xxh128")


def _whole(folder: Path, files: tuple[str, ...]) -> bool:
    with suppress(OSError):
        return all(_checksum(folder / f).read_bytes() == digest_of(folder / f).encode() for f in files)
    return False


def _run(converter: str, source: Path, folder: Path) -> None:
    """Convert in a process of its own, which takes its gigabytes and its libraries' chatter with it."""
    done = subprocess.run(
        [sys.executable, "-P", "-m", converter, source, folder],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
    )
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2] if done.returncode > 0 else "it was killed"
        raise TextlapseError(
            f"Cannot convert the model into {folder} ({cause}). It needs 3 GB of memory and 200 MB of disk; "
            f"if it has them, delete {source.resolve()} to download it afresh."
        )
