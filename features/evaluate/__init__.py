"""Measures, the papers' baselines, the suites that apply them, and statistics."""
