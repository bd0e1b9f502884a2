"""Data sets in their publishers' layouts, joined into one corpus."""
