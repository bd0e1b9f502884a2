"""The largest inputs accepted. Anything past them is refused before long work starts."""

MAX_DURATION_S = 24 * 3600
MAX_FILES = 10_000
MAX_SIDE_PX = 8192
MAX_SENTENCES = 2000
