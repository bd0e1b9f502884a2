"""Whether the videos are still those that a plan was made from, or that a run began with."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from textlapse import progress
from textlapse.core.plan import Fingerprint, Plan
from textlapse.errors import InputError
from textlapse.storage.digests import content_digest

_log = logging.getLogger(__name__)


class Contents:
    """What the videos hold now."""

    def __init__(self, videos: Sequence[Path]) -> None:
        self._videos = videos
        self._digests = progress.mapped("Read", content_digest, videos)

    def fingerprints(self, durations_s: Sequence[float]) -> tuple[Fingerprint, ...]:
        """Each video's name, digest and duration, for a plan."""
        return tuple(map(Fingerprint, (video.name for video in self._videos), self._digests, durations_s))

    def check_unchanged(self) -> None:
        """Refuse to go on if a video has changed since this was made."""
        for video, digest in zip(self._videos, self._digests, strict=True):
            if content_digest(video) != digest:
                raise InputError(
                    f"{video} changed while it was being read, so its result was not written. "
                    "Run again once it is complete."
                )

    def check_made(self, plan: Plan) -> None:
        """Refuse other content under a name that the plan knows. A new name is its editor's choice."""
        known = defaultdict(set)
        for fingerprint in plan.fingerprints:
            known[fingerprint.name].add(fingerprint.digest)
        if [video.name for video in self._videos] == [own.name for own in plan.fingerprints]:
            allowed = [{own.digest} for own in plan.fingerprints]
        else:
            allowed = [known[video.name] for video in self._videos]
        for video, digest, digests in zip(self._videos, self._digests, allowed, strict=True):
            if digests and digest not in digests:
                raise InputError(
                    f"{video} has changed since the plan was made, so other footage would be shown. "
                    'Make the plan again or, if its times still hold, delete its "fingerprints".'
                )
        for video, digest, own in zip(self._videos, self._digests, plan.fingerprints, strict=False):
            if digest != own.digest:
                _log.warning(
                    "The plan was made from %s, not %s. Its times and cuts are used as they are.",
                    own.name,
                    video,
                )
                break
