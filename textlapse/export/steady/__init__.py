"""Stabilising frames on their way to the encoder."""

from textlapse.export.steady.stream import steadied

__all__ = ["steadied"]
