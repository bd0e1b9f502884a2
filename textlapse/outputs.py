"""Where a result goes. Checks before the work see that none is wasted, and after it that none is lost."""

import os
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import count
from pathlib import Path

from textlapse.errors import InputError, TextlapseError
from textlapse.files import delivered_by, place_if_free
from textlapse.video.footage import mark_as_result
from textlapse.video.gathering import playing_order

VIDEO_SUFFIXES = (".mp4", ".m4v")
_LONGEST_STEM_BYTES = 240


def default_output(videos: Sequence[Path], ending: str = "short.mp4") -> Path:
    """In the current folder, named after the file or the folder that plays first."""
    first = playing_order(videos)[0]
    # The full path has a name for "." and "..". A drive's root has none.
    name = Path(os.path.abspath(first)).name if os.path.isdir(first) else first.stem  # noqa: PTH100, PTH112
    return Path(f"{name or 'textlapse'}-{ending}")


def default_rendering(sources: Sequence[Path], plan_file: Path | None) -> Path:
    """Named after the first video, or after its folder if the plan is."""
    named = (f.name for f in sources[0].parents if plan_file and plan_file.name == f"{f.name}-plan.json")
    return Path(f"{next(named, sources[0].stem)}-short.mp4")


def check_output(output: Path, suffixes: Collection[str], inputs: Iterable[Path], overwrite: bool) -> None:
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
