"""Styles: each turns a Relevance and a Target into the segments of a Plan."""

from textlapse.pace.target import Target

__all__ = ["Target"]
