"""All training: one loop, and a package for each model."""
