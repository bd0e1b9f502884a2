"""A plan into something to watch or to edit."""
