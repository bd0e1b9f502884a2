"""Shortening many videos with one command."""
