"""Where a result is to go. It is checked before any work, so that none is wasted and nothing is lost."""

import os
from collections.abc import Collection, Iterable
from pathlib import Path

from textlapse.errors import InputError

VIDEO_SUFFIXES = (".mp4", ".m4v")


def check_output(output: Path, suffixes: Collection[str], inputs: Iterable[Path], overwrite: bool) -> None:
    """Refuse an output that cannot be written, or would replace what it should not."""
    try:
        exists = output.exists()
    except OSError as error:
        raise InputError(f"Cannot write {output}: {error.strerror}. Choose another output.") from error
    if exists and any(path.exists() and output.samefile(path) for path in inputs):
        raise InputError(
            f"The output {output} is also an input, which is never replaced. Choose another name."
        )
    if exists and not output.is_file():
        raise InputError(f"The output {output} is a folder or a device. Give a file name.")
    if output.suffix.lower() not in suffixes:
        choices = " or ".join(", ".join(suffixes).rsplit(", ", 1))
        raise InputError(f"Cannot write {output}: its name must end in {choices}.")
    if exists and not overwrite:
        raise InputError(f"{output} already exists. Choose another name, or add --overwrite.")
    if not output.parent.is_dir():
        raise InputError(f"There is no folder {output.parent} to write to. Create it first.")
    if not os.access(output.parent, os.W_OK | os.X_OK):
        raise InputError(f"The folder {output.parent} cannot be written to. Choose another output.")
