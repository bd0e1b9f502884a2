"""Where models come from and where they are kept: downloaded once, converted once, checked on each use."""

import logging
import os
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from textlapse.errors import InputError, TextlapseError
from textlapse.storage.downloads import download
from textlapse.storage.files import atomic
from textlapse.storage.folders import digest_of_file, models_folder

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Conversion:
    """A model on huggingface.co, and the module that converts it into a folder of files."""

    name: str
    repo: str
    filename: str
    converter: str
    """Run as a program with the downloaded file and the folder. It writes through `store`."""

    @property
    def folder(self) -> Path:
        return models_folder() / self.name

    def files(self, *names: str) -> list[Path]:
        """The converted files of these names, made first if any is missing or damaged."""
        paths = [self.folder / name for name in names]
        if all(map(is_whole, paths)):
            return paths
        from filelock import FileLock

        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            with FileLock(self.folder / ".lock"):
                if not all(map(is_whole, paths)):
                    self._convert(download(self.repo, self.filename))
        except OSError as error:
            raise InputError(
                f"Cannot keep the model in {self.folder} ({error.strerror}). "
                "Set TEXTLAPSE_MODELS to a folder that can be written."
            ) from error
        return paths

    def _convert(self, weights: Path) -> None:
        _log.info("Preparing the model. This is done once, and takes under a minute.")
        # A process of its own takes its gigabytes and its libraries' chatter away with it.
        done = subprocess.run(
            [sys.executable, "-P", "-m", self.converter, weights, self.folder],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            errors="replace",
        )
        if done.returncode:
            cause = done.stderr.strip().rpartition("\n")[2] if done.returncode > 0 else "it was killed"
            raise TextlapseError(
                f"Cannot convert the model into {self.folder} ({cause}). Make sure of 3 GB of free memory "
                f"and 400 MB of disk, or delete {weights.resolve()} to download it afresh."
            )


def store(target: Path, content: bytes | memoryview) -> None:
    """Write one file of a converted model, and the checksum that vouches for it."""
    with atomic(_checksum(target)) as checksum, atomic(target) as partial:
        partial.write_bytes(content)
        checksum.write_text(digest_of_file(partial))


def is_whole(path: Path) -> bool:
    """Whether the file is there, and matches the checksum that `store` wrote."""
    with suppress(OSError):
        return _checksum(path).read_bytes() == digest_of_file(path).encode()
    return False


def _checksum(path: Path) -> Path:
    return path.with_name(f"{path.name}.xxh128")
