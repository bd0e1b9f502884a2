"""Measures of a result against labels, and the papers' baselines."""
