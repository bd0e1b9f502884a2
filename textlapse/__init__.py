"""Shorten a long video to an exact length, slowing down where a text applies."""

from importlib import import_module
from typing import TYPE_CHECKING

from textlapse.errors import DownloadError, InputError, TextlapseError

if TYPE_CHECKING:
    from textlapse.api import make, plan, render
    from textlapse.core.plan import Plan, Segment, Step
    from textlapse.storage.plan_file import read_plan, write_plan

__all__ = [
    "DownloadError",
    "InputError",
    "Plan",
    "Segment",
    "Step",
    "TextlapseError",
    "make",
    "plan",
    "read_plan",
    "render",
    "write_plan",
]


def __getattr__(name: str) -> object:
    # Loaded on first use, so that `textlapse --help` does not wait for NumPy and FFmpeg.
    if name in __all__:
        for module in ("core.plan", "storage.plan_file", "api"):
            if found := getattr(import_module(f"textlapse.{module}"), name, None):
                return found
    raise AttributeError(f"module 'textlapse' has no attribute {name!r}")
