"""Putting finished outputs in place, so that no other file is lost and none is made from a changed video."""

import os
from collections.abc import Callable
from itertools import count
from pathlib import Path

from textlapse.errors import InputError, TextlapseError
from textlapse.storage.files import delivered_by, place_if_free
from textlapse.storage.outputs import VIDEO_SUFFIXES
from textlapse.video.footage import mark_as_result

_LONGEST_STEM_BYTES = 240


class Delivery:
    """Puts the outputs of one run in place, after a last look at what may have changed since it began."""

    def __init__(self, overwrite: bool, check_inputs: Callable[[], None]) -> None:
        self._overwrite = overwrite
        self._check_inputs = check_inputs
        self._diverted: dict[Path, Path] = {}

    def write(self, output: Path, write: Callable[[], None]) -> None:
        """`write` makes `output` through `files.atomic`."""
        try:
            with delivered_by(lambda partial: self._deliver(partial, output), output):
                write()
        except Exception as error:
            # A video that is swapped under its decoder can fail in any way.
            self._check_inputs()
            cause = error.__cause__ if type(error) is TextlapseError else error
            if not isinstance(cause, OSError):
                raise
            raise TextlapseError(
                f"{output} could not be written ({cause.strerror}): free some space or choose another place."
            ) from error

    def check_placed(self) -> None:
        """Refuse the run if an output's name was taken meanwhile."""
        if self._diverted:
            raise InputError(
                f"{next(iter(self._diverted))} appeared during this run, and was not replaced. "
                f"This run's work is kept as {' and '.join(map(str, self._diverted.values()))}: "
                "rename it, or next time add --overwrite."
            )

    def _deliver(self, partial: Path, output: Path) -> None:
        self._check_inputs()
        if output.suffix.lower() in VIDEO_SUFFIXES:
            mark_as_result(partial)
        if self._overwrite:
            partial.replace(output)
        # A report follows its video aside, or it would lie beside another run's.
        elif self._diverted or not place_if_free(partial, output):
            # Cut to leave room for the number.
            stem = os.fsencode(output.stem)[:_LONGEST_STEM_BYTES].decode(errors="ignore")
            names = (output.with_name(f"{stem}-{number}{output.suffix}") for number in count(2))
            self._diverted[output] = next(name for name in names if place_if_free(partial, name))
