"""Measures of one result against its labels."""
