"""Files on disk: writing them whole, reading them back, and fetching models."""
