"""Shorten a long video to an exact length, slowing down where a text applies."""
